// nvcc and the linker, behind a cache that is keyed on content.
#pragma once

#include <string>
#include <vector>

#include "compile/source.hpp"

namespace warplab {

class Sandbox;

struct Built {
  fs::path product;                // empty if the build failed
  std::string diagnostics;         // errors or warnings, in the tool's own words
  std::vector<fs::path> includes;  // all but the system's and the toolkit's

  bool ok() const { return !product.empty(); }
  // For one of the course's own files, whose failure is an Error.
  const fs::path& required(const fs::path& source) const;
};

struct CompileOptions {
  std::vector<std::string> flags;  // ours: must hold -c or -ptx, and no text from a user
  std::vector<fs::path> include_folders;
  std::vector<std::string> defines;  // NAME or NAME=VALUE
  const Sandbox* sandbox = nullptr;
};

std::vector<std::string> simulator_flags();
std::vector<std::string> debug_ptx_flags();

// Those that the linker's words say are missing.
std::vector<std::string> undefined_names(const std::string& diagnostics);

// Throws Error when the fault is the machine's and not the source's.
Built compile(const Source& source, const CompileOptions& options);

// Links against the shared CUDA runtime, so that the simulator can stand in for it.
Built link(const std::vector<fs::path>& objects, const std::vector<std::string>& flags,
           const Sandbox* sandbox = nullptr);

}  // namespace warplab
