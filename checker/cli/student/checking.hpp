// What the commands that check a lab have in common.
#pragma once

#include "cli/arguments/options.hpp"
#include "judge/check/check.hpp"

namespace warplab {

CheckOptions check_options(const Options& options);

// --seed, or else the seed of an earlier check that failed, or else a new one.
uint64_t seed_for(const Lab& lab, const Options& options);

// Checks the file that the options name, or else the student's, with that seed. It records the
// progress, and keeps the seed if the check fails.
CheckResult check_one(const Lab& lab, const Options& options, CheckOptions how);

}  // namespace warplab
