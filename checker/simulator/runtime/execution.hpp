// Carries out one kernel launch for the runtime.
#pragma once

#include "simulator/runtime/context.hpp"

namespace warplab::sim {

// Runs a launch that is known to be valid as the current work, and reports what it finds.
void launch_kernel(Context& context, Kernel& kernel, const LaunchShape& shape,
                   std::vector<uint8_t> parameters);

}  // namespace warplab::sim
