// What the commands that check a lab have in common.
#pragma once

#include "cli/arguments/options.hpp"
#include "judge/check/check.hpp"

namespace warplab {

CheckOptions check_options(const Options& options);

// Checks the file that the options name, or else the student's, and records the progress.
CheckResult check_one(const Lab& lab, const Options& options, CheckOptions how);

}  // namespace warplab
