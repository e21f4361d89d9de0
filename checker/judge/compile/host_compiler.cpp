#include "judge/compile/host_compiler.hpp"

#include "judge/compile/cache.hpp"
#include "judge/compile/tool.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "support/toolchain.hpp"

namespace warplab {
namespace {

std::vector<fs::path> installed_compilers() {
  constexpr int kNewestVersion = 20;
  constexpr int kOldestVersion = 8;  // the first with all of C++17's library
  std::vector<std::string> names{toolchain().default_compiler, "g++"};
  for (int version = kNewestVersion; version >= kOldestVersion; --version)
    names.push_back(fmt::format("g++-{}", version));
  std::vector<fs::path> found;
  for (const std::string& name : names) {
    if (const std::optional<fs::path> path = find_program(name)) found.push_back(*path);
  }
  return found;
}

fs::path choose_host_compiler() {
  const fs::path& nvcc = toolchain().nvcc;
  const std::vector<fs::path> candidates = installed_compilers();
  std::string key = "host compiler\n" + file_identity(nvcc) + file_identity(toolchain().runtime);
  for (const fs::path& candidate : candidates) key += file_identity(candidate);
  return cached_text(key, [&] { return first_accepted_compiler(nvcc, candidates).string(); });
}

}  // namespace

const fs::path& host_compiler() {
  static const fs::path kChosen = choose_host_compiler();
  return kChosen;
}

fs::path first_accepted_compiler(const fs::path& nvcc, const std::vector<fs::path>& candidates) {
  if (candidates.empty()) throw Error("there is no C++ compiler. Install g++");
  const TemporaryFolder scratch;
  const fs::path empty = scratch.path() / "empty.cu";
  write_file(empty, "");
  std::string complaint;
  for (const fs::path& compiler : candidates) {
    // CUDA's headers check the compiler's version, so preprocessing is enough.
    const BuildResult result = run_tool({{nvcc, "-ccbin", compiler, "-E", empty}},
                                        scratch.path() / "empty.ii", scratch.path(), nullptr);
    if (result.ok()) return compiler;
    if (complaint.empty()) complaint = result.diagnostics.output;
  }
  throw Error(
      "{} accepts none of this machine's C++ compilers. Install a version of g++ that it supports, "
      "as with `sudo apt-get install g++-12`. This is what it says about {}:\n{}",
      nvcc.string(), candidates[0].string(), trim(complaint));
}

}  // namespace warplab
