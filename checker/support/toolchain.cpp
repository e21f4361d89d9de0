#include "support/toolchain.hpp"

#include <algorithm>

#include "build_config.hpp"
#include "support/error.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

fs::path prefix_of(const fs::path& program) {
  return fs::weakly_canonical(program).parent_path().parent_path();
}

// The one that the build found, else one in the toolkit's own bin/ (as conda has it), else the
// system's.
fs::path host_tool(const fs::path& built_with, const fs::path& toolkit, const char* name) {
  if (fs::exists(built_with)) return built_with;
  const fs::path beside = toolkit / "bin" / built_with.filename();
  return fs::exists(beside) ? beside : find_program(name).value_or(name);
}

Toolchain toolchain_at(const fs::path& nvcc, const fs::path& toolkit, const fs::path& runtime) {
  return {nvcc, host_tool(config::kHostCompiler, toolkit, "g++"),
          host_tool(config::kAddr2line, toolkit, "addr2line"), toolkit, fs::canonical(runtime)};
}

Toolchain find_toolchain() {
  if (fs::exists(config::kNvcc) && fs::exists(config::kCudaRuntime))
    return toolchain_at(config::kNvcc, config::kCudaToolkit, config::kCudaRuntime);
  std::vector<fs::path> places{environment("CUDA_HOME")};
  if (const std::optional<fs::path> nvcc = find_program("nvcc")) places.push_back(prefix_of(*nvcc));
  places.insert(places.end(),
                {"/usr/local/cuda", fmt::format("/usr/local/cuda-{}", config::kCudaMajor)});
  for (const fs::path& place : places) {
    for (const char* libraries : {"lib64", "lib"}) {
      const fs::path runtime =
          place / libraries / fmt::format("libcudart.so.{}", config::kCudaMajor);
      if (!place.empty() && fs::exists(place / "bin/nvcc") && fs::exists(runtime))
        return toolchain_at(place / "bin/nvcc", place, runtime);
    }
  }
  throw Error(
      "this warplab was built for CUDA {0}, but no CUDA toolkit of that version was found. Install "
      "CUDA {0}. Then add its nvcc to the PATH, or set CUDA_HOME to its folder",
      config::kCudaMajor);
}

}  // namespace

std::vector<fs::path> Toolchain::folders() const {
  std::vector<fs::path> all;
  for (const fs::path& folder :
       {toolkit, fs::weakly_canonical(toolkit), prefix_of(nvcc), prefix_of(default_compiler)}) {
    const bool general = folder.empty() || folder == "/" || folder == "/usr" ||
                         folder == "/usr/local" || folder == environment("HOME");
    if (!general && std::count(all.begin(), all.end(), folder) == 0) all.push_back(folder);
  }
  return all;
}

const Toolchain& toolchain() {
  static const auto& found = *new Toolchain(find_toolchain());  // outlives exit handlers
  return found;
}

bool belongs_to_toolchain(const fs::path& header) {
  static const auto& folders = *new std::vector(toolchain().folders());
  const std::string path = header.string();
  const auto holds = [&](const fs::path& folder) {
    return starts_with(path, folder.string() + "/") && contains(path, "/include/");
  };
  return starts_with(path, "/usr/include/") || starts_with(path, "/usr/lib/") ||
         contains(path, "/include/c++/") || std::any_of(folders.begin(), folders.end(), holds);
}

}  // namespace warplab
