#include "timing/peers.hpp"

#include <fmt/format.h>

#include "compile/module.hpp"
#include "harness/gpu.hpp"
#include "lab/catalog.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"
#include "support/toolchain.hpp"

namespace warplab {

std::optional<fs::path> build_npp_peer(const Lab& lab, std::vector<std::string>& notes) {
  const fs::path file = solution_folder(lab) / "peers" / "npp.cu";
  if (!fs::exists(file)) return std::nullopt;
  if (!fs::exists(toolchain().libraries() / "libnppif.so")) {
    notes.emplace_back("NPP is not installed.");
    return std::nullopt;
  }
  const Built built = build_for_gpu(lab, load_source(file), require_gpu("bench").capability,
                                    {"-lnppif", "-lnppig", "-lnppc"});
  if (built.ok()) return built.product;
  notes.push_back("The NPP peer does not build: " + built.diagnostics);
  return std::nullopt;
}

std::vector<NamedTime> time_python_peers(const Lab& lab, const Case& spec,
                                         std::vector<std::string>& notes) {
  constexpr double kSeconds = 300;  // torch.compile is slow the first time
  const fs::path file = solution_folder(lab) / "peers" / "peers.py";
  if (!fs::exists(file)) return {};
  if (!find_program("python3")) {
    notes.emplace_back("Python is not installed, so CuPy and PyTorch were not timed.");
    return {};
  }
  const Shape shape = spec.output().shape;
  const Finished finished = run_to_end(
      {{"python3", "-B", (tools_folder() / "time_peers.py").string(), file.string(),
        std::to_string(shape.width), std::to_string(shape.height), std::to_string(shape.depth)}},
      kSeconds);
  std::vector<NamedTime> peers;
  for (const std::string& line : split(finished.output, '\n')) {
    const std::vector<std::string> fields = split(line, '\t');
    if (fields.size() != 3) continue;
    if (fields[0] == "time") peers.push_back({fields[1], std::stod(fields[2])});
    if (fields[0] == "skip")
      notes.push_back(fmt::format("{} was not timed: {}", fields[1], fields[2]));
  }
  if (!finished.succeeded()) notes.push_back("The Python peers failed: " + finished.output);
  return peers;
}

}  // namespace warplab
