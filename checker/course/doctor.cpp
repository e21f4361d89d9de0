#include "course/doctor.hpp"

#include <functional>

#include "harness/check.hpp"
#include "harness/gpu.hpp"
#include "lab/catalog.hpp"
#include "sandbox/sandbox.hpp"
#include "support/error.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"
#include "support/toolchain.hpp"

namespace warplab {
namespace {

std::string version_of(const std::string& program) {
  const Finished finished = run_to_end({{program, "--version"}}, 30);
  if (!finished.succeeded()) throw Error("{} does not run: {}", program, finished.output);
  for (const std::string& line : split(finished.output, '\n')) {
    if (line.find_first_of("0123456789") != std::string::npos && !contains(line, "Copyright") &&
        !starts_with(line, "Built on")) {
      return fmt::format("{} ({})", line, program);
    }
  }
  return program;
}

std::string writable(const fs::path& folder) {
  const TemporaryFolder probe(folder);
  write_file(probe.path() / "probe", "probe");
  return fmt::format("{}, {} GB free", display_path(folder), fs::space(folder).available >> 30U);
}

std::string gpu() {
  const GpuSearch& found = find_gpu();
  if (!found.device) throw Error("{}", found.why_not);
  return fmt::format("{}, compute capability {}.{}", found.device->name,
                     found.device->capability / 10, found.device->capability % 10);
}

std::string sandbox() {
  const std::string why_not = why_no_namespaces();
  if (!why_not.empty()) throw Error("{}. Only `grade` needs it", why_not);
  return "bubblewrap works, for `grade`";
}

std::string trial_check() {
  const Lab& lab = all_labs().at(0);
  CheckOptions options;
  options.timed = false;
  const CheckResult result = check(lab, load_source(starter_file(lab)), options);
  if (result.verdict != Verdict::Correct) {
    throw Error("the starter of {} is judged \"{}\". {}{}", lab.name, name_of(result.verdict),
                result.problem, result.diagnostics);
  }
  return fmt::format("the starter of {} passes on the {}", lab.name, result.device_name);
}

}  // namespace

std::vector<Diagnosis> diagnose_setup() {
  std::vector<Diagnosis> all;
  const auto examine = [&](const char* subject, bool required,
                           const std::function<std::string()>& test) {
    try {
      all.push_back({subject, true, required, test()});
    } catch (const std::exception& error) {
      all.push_back({subject, false, required, error.what()});
    }
  };
  examine("nvcc", true, [] { return version_of(toolchain().nvcc); });
  examine("C++ compiler", true, [] { return version_of(toolchain().host_compiler); });
  examine("cache", true, [] { return writable(cache_folder()); });
  examine("progress", false, [] { return writable(state_folder()); });
  examine("GPU", false, gpu);
  examine("sandbox", false, sandbox);
  examine("a whole check", true, trial_check);
  return all;
}

}  // namespace warplab
