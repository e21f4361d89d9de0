#pragma once

#include "harness/check.hpp"

namespace warplab {

// Builds the file and runs the small cases on the simulator.
void check_on_simulator(const Lab& lab, const Source& source, const CheckOptions& options,
                        CheckResult& result);

}  // namespace warplab
