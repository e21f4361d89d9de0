// Carries out one kernel launch for the runtime.
#pragma once

#include "simulator/runtime/context.hpp"

namespace warplab::sim {

// Runs a launch that is known to be valid, and reports what it finds.
void execute(Context& context, Kernel& kernel, const LaunchShape& shape,
             std::vector<uint8_t> parameters);

}  // namespace warplab::sim
