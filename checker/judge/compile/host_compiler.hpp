// Chooses the C++ compiler for kernels and labs. Each version of nvcc accepts only some versions of
// g++, and a system's default g++ is often newer than those.
#pragma once

#include <vector>

#include "support/files.hpp"

namespace warplab {

// The compiler that built warplab if nvcc accepts it, and otherwise the newest one that it accepts.
const fs::path& host_compiler();

// The first of those that nvcc accepts. Throws Error, with nvcc's complaint, if there is none.
fs::path first_accepted_compiler(const fs::path& nvcc, const std::vector<fs::path>& candidates);

}  // namespace warplab
