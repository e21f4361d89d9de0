#include "judge/timing/peers.hpp"

#include <fmt/format.h>

#include "judge/compile/module.hpp"
#include "judge/execution/gpu.hpp"
#include "model/lab/catalog.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"
#include "support/toolchain.hpp"

namespace warplab {
namespace {

struct Library {
  const char* name;
  const char* file;
  std::vector<std::string> links;
  Baseline::Output output = Baseline::Output::Checked;
};

}  // namespace

std::vector<Baseline> build_peers(const Lab& lab, std::vector<Note>& notes) {
  const std::vector<Library> libraries{
      {"NPP", "npp.cu", {"-lnppif", "-lnppig", "-lnppc"}, Baseline::Output::Unchecked},
      {"Thrust", "thrust.cu"},
      {"CUB", "cub.cu"},
      {"cuBLAS", "cublas.cu", {"-lcublas"}},
      {"cuSPARSE", "cusparse.cu", {"-lcusparse"}}};
  std::vector<Baseline> peers;
  for (const Library& library : libraries) {
    const fs::path file = solution_folder(lab) / "peers" / library.file;
    if (!fs::exists(file)) continue;
    if (!library.links.empty() &&
        !fs::exists(toolchain().libraries() / ("lib" + library.links[0].substr(2) + ".so"))) {
      notes.emplace_back(note::PeerNotTimed{library.name, "it is not installed"});
      continue;
    }
    const BuildResult built =
        build_for_gpu(lab, load_source(file), require_gpu("bench").capability, library.links);
    if (built.ok()) {
      peers.push_back({library.name, built.product, library.output});
    } else {
      notes.emplace_back(note::PeerNotTimed{library.name, built.diagnostics.output});
    }
  }
  return peers;
}

std::vector<NamedTime> time_python_peers(const Lab& lab, const Case& spec,
                                         std::vector<Note>& notes) {
  constexpr double kSeconds = 300;  // torch.compile is slow the first time
  const fs::path file = solution_folder(lab) / "peers" / "peers.py";
  if (!fs::exists(file)) return {};
  if (!find_program("python3")) {
    notes.emplace_back(note::Simple::PythonNotInstalled);
    return {};
  }
  const Shape shape = spec.output().shape;
  const ProcessResult finished = run_to_end(
      {{"python3", "-B", (checker_folder() / "judge/timing/time_peers.py").string(), file.string(),
        std::to_string(shape.width), std::to_string(shape.height), std::to_string(shape.depth)}},
      kSeconds);
  std::vector<NamedTime> peers;
  for (const std::string& line : split(finished.output, '\n')) {
    const std::vector<std::string> fields = split(line, '\t');
    if (fields.size() != 3) continue;
    if (fields[0] == "time") peers.push_back({fields[1], std::stod(fields[2])});
    if (fields[0] == "skip") notes.emplace_back(note::PeerNotTimed{fields[1], fields[2]});
  }
  if (!finished.succeeded()) notes.emplace_back(note::PeerNotTimed{"Python", finished.output});
  return peers;
}

}  // namespace warplab
