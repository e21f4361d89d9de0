#include "tests/simulator/ptx_kernel.hpp"

#include <fmt/format.h>

#include "model/gpu/device_profile.hpp"
#include "simulator/machine/launch.hpp"
#include "simulator/observers/races/race_check.hpp"
#include "simulator/passes/link_kernel.hpp"

namespace warplab::sim::testing {
namespace {

constexpr size_t kOutBytes = 1024;

std::string module_around(const std::vector<std::string>& body) {
  // The simulator names lines only in files that exist.
  std::string text = ".file 1 \"" __FILE__
                     "\""
                     R"(
    .version 8.0
    .target sm_90
    .address_size 64
    .visible .entry kernel(.param .u64 out) {
      .reg .b32 %r<64>;
      .reg .pred %p<64>;
      .reg .b64 %rd<8>;
      .shared .align 16 .b8 tile[1024];
      mov.u32 %r0, %tid.x;
      mov.u32 %r1, %ctaid.x;
      ld.param.u64 %rd0, [out];
      mad.wide.u32 %rd1, %r0, 4, %rd0;
  )";
  for (size_t i = 0; i < body.size(); ++i) text += fmt::format(".loc 1 {} 0\n{}\n", i + 1, body[i]);
  return text + "ret;\n}\n";
}

}  // namespace

KernelResult run_kernel(const std::vector<std::string>& body, uint32_t threads, uint32_t blocks) {
  Library library;
  const LoadedModule& module = library.add(ptx::parse(module_around(body)));
  const Program program = link_kernel(library, module, module.syntax.functions.at(0));
  REQUIRE(program.unsupported.empty());

  Device device(h100_profile().spec);
  device.stall_limit = 10'000'000;
  Region& out = *device.memory.allocate(kOutBytes, Region::Kind::Device);
  out.mark_written(0, kOutBytes);
  uint64_t address = out.base;
  Region parameters{Region::Kind::Constant, kParameterAddress, sizeof address,
                    reinterpret_cast<uint8_t*>(&address)};
  parameters.all_written = true;

  AttemptOptions options;  // of an attempt that never needs a retry
  options.in_order = true;
  options.watch_all_reads = true;
  GlobalShadow shadow;
  Launch launch(device, program, {{blocks}, {threads}}, parameters, options);
  launch.make_observers = [&](Block& block) {
    Launch::Observers observers;
    observers.push_back(make_race_check(block, shadow));
    return observers;
  };
  launch.run({});

  KernelResult result{std::vector<uint32_t>(kOutBytes / 4), launch.findings().causes()};
  std::memcpy(result.out.data(), out.data, kOutBytes);
  for (const LaunchFinding& finding : result.findings)
    result.finding_lines.push_back(program.sites[finding.thread.site].line);
  for (size_t byte = 0; byte < kOutBytes; ++byte)
    result.last_store_lines.push_back(program.sites[shadow.last_store(out, byte)].line);
  return result;
}

}  // namespace warplab::sim::testing
