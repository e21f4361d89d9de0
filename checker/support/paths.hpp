// Where the course, the built programs and the user's own data are.
#pragma once

#include "support/files.hpp"

namespace warplab {

// Holds labs/, solutions/ and common/: WARPLAB_COURSE, else the workspace that we are in, else the
// original.
fs::path course_folder();

// The checkout that this was built from, or the installed copy of it.
fs::path original_course_folder();

bool is_installed();

// Marks a folder that `init` made.
constexpr const char* kWorkspaceMark = ".warplab/workspace.json";

// The source of the checker, from which labs, their drivers and the stopwatch are compiled.
fs::path checker_folder();

// Holds this program, the runner and the simulator.
fs::path tools_folder();

// Compiled kernels; safe to delete. WARPLAB_CACHE overrides it.
fs::path cache_folder();

// What the user would miss: progress and device profiles.
fs::path state_folder();

}  // namespace warplab
