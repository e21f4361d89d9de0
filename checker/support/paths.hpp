// Where the course, the built programs and the user's own data are.
#pragma once

#include "support/files.hpp"

namespace warplab {

// Holds labs/, solutions/ and common/. WARPLAB_COURSE overrides it.
fs::path course_folder();

// Holds this program, the runner and the labs' drivers.
fs::path tools_folder();

// Compiled kernels; safe to delete. WARPLAB_CACHE overrides it.
fs::path cache_folder();

// Whether a canonical path is a header of the system's or of the CUDA toolkit's.
bool belongs_to_toolchain(const fs::path& header);

// What the user would miss: progress and device profiles.
fs::path state_folder();

}  // namespace warplab
