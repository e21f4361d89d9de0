// The CUDA toolkit and the C++ compiler that kernels are built with.
#pragma once

#include "support/files.hpp"

namespace warplab {

struct Toolchain {
  fs::path nvcc;
  fs::path default_compiler;  // judge/compile/host_compiler.hpp picks another if nvcc refuses it
  fs::path addr2line;
  fs::path toolkit;  // holds include/
  fs::path runtime;  // the real libcudart, by its full name, which has its version

  fs::path libraries() const { return runtime.parent_path(); }
  // The toolkit, and wherever the compilers are installed if that is not the system's own place.
  std::vector<fs::path> folders() const;
};

// The one that warplab was built with. An installed copy that cannot find it takes another of the
// same major version, from CUDA_HOME, the PATH or /usr/local. Throws Error if there is none.
const Toolchain& toolchain();

// Whether a canonical path is a header of the system's or of the CUDA toolkit's.
bool belongs_to_toolchain(const fs::path& header);

}  // namespace warplab
