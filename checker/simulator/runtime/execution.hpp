// Carries out one kernel launch for the runtime.
#pragma once

#include "simulator/runtime/attempts.hpp"
#include "simulator/runtime/context.hpp"

namespace warplab::sim {

// Called just before a launch's job is run. Only the copy of the simulator that has simulator/trace
// in it sets this. It must leave the device's memory as it found it.
using LaunchHook = void (*)(Context& context, const Kernel& kernel, const Job& job);
inline LaunchHook g_before_launch = nullptr;

// Runs a launch that is known to be valid as the current work, and reports what it finds.
void launch_kernel(Context& context, Kernel& kernel, const LaunchShape& shape,
                   std::vector<uint8_t> parameters);

}  // namespace warplab::sim
