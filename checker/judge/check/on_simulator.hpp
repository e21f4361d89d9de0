// The part of a check that runs on the simulator.
#pragma once

#include "judge/check/check.hpp"

namespace warplab {

// Builds the file, runs the cases, counts the targets and explains the benchmarks.
void check_on_simulator(const Lab& lab, const Source& source, const NumberedCases& cases,
                        const CheckOptions& options, CheckResult& result);

}  // namespace warplab
