// The commands of `warplab-pictures`: `image`, and `explain` and `run` with --html.
#pragma once

#include "cli/arguments/options.hpp"

namespace warplab {

// Prints the result and returns the exit code.
int run_picture_command(const Options& options);

}  // namespace warplab
