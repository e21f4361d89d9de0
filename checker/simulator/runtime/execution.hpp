// Carries out one kernel launch for the runtime.
#pragma once

#include "simulator/runtime/context.hpp"

namespace warplab::sim {

// Throws CallFailure if a GPU would refuse the launch, and otherwise runs it.
void launch_kernel(Context& context, Kernel& kernel, const LaunchShape& shape, size_t shared_bytes,
                   std::vector<uint8_t> parameters);

// Runs a launch that is known to be valid, and reports what it finds.
void execute(Context& context, Kernel& kernel, const LaunchShape& shape,
             std::vector<uint8_t> parameters);

}  // namespace warplab::sim
