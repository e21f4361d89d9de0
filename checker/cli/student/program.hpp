// What the main() of each of warplab's programs does.
//
// `warplab` has the commands that a student's first check needs. It hands the other commands over
// to `warplab-pictures` and `warplab-instructor`, which the launcher builds when they are first
// used.
#pragma once

#include <functional>

#include "cli/arguments/options.hpp"

namespace warplab {

// Parses the arguments and calls `run`. Prints any error, and returns the exit code.
int program_main(int argc, char** argv, const std::function<int(const Options&)>& run);

// Replaces this process with another of the programs, which gets the same arguments.
[[noreturn]] void hand_over_to(const char* program, char** argv);

}  // namespace warplab
