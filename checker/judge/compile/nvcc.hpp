// nvcc and the linker, behind a cache that is keyed on content.
#pragma once

#include <string>
#include <vector>

#include "judge/compile/build_result.hpp"
#include "judge/compile/confinement.hpp"
#include "judge/compile/source.hpp"

namespace warplab {

struct CompileOptions {
  std::vector<std::string> flags;  // must hold -c or -ptx, and nothing special to a shell
  std::vector<fs::path> include_folders;
  std::vector<std::string> defines;  // NAME or NAME=VALUE
  const Confinement* sandbox = nullptr;
  fs::path last_include_folder;  // for headers that neither the toolkit nor the system has
  // nvcc writes the fat binary before it compiles the host code, which therefore cannot change it.
  bool keep_fat_binary = false;
};

std::vector<std::string> simulator_flags();
std::vector<std::string> debug_ptx_flags();

// Those that the linker's words say are missing.
std::vector<std::string> undefined_names(const std::string& diagnostics);

// Throws Error when the fault is the machine's and not the source's.
BuildResult compile(const Source& source, const CompileOptions& options);

// Links against the shared CUDA runtime, so that the simulator can stand in for it.
BuildResult link(const std::vector<fs::path>& objects, const std::vector<std::string>& flags,
                 const Confinement* sandbox = nullptr);

}  // namespace warplab
