// The commands of `warplab-pictures`: `image`, `trace`, and `explain` and `run` with --html.
#pragma once

#include "cli/arguments/options.hpp"

namespace warplab {

// Each prints its result and returns the exit code.
int run_picture_command(const Options& options);
int trace_command(const Options& options);

}  // namespace warplab
