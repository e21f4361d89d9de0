// What a GPU allows a launch to ask for.
#pragma once

#include "simulator/runtime/context.hpp"

namespace warplab::sim {

int dynamic_shared_limit(const DeviceSpec& spec, const Kernel& kernel);
int threads_that_registers_allow(const DeviceSpec& spec, const Kernel& kernel);
// On one multiprocessor at once. `shared` is the dynamic shared memory.
int resident_blocks(const DeviceSpec& spec, const Kernel& kernel, int64_t threads, size_t shared);

// Throws CallFailure if a GPU would refuse the launch.
void check_launch(const DeviceSpec& spec, const Kernel& kernel, const LaunchShape& shape,
                  size_t shared);

}  // namespace warplab::sim
