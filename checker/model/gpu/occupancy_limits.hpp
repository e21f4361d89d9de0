// How many blocks each resource of a multiprocessor has room for, and what would make room for
// more.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "model/gpu/estimate.hpp"

namespace warplab {

inline constexpr std::array kOccupancyResources{
    Occupancy::Limit::Threads, Occupancy::Limit::Registers, Occupancy::Limit::SharedMemory,
    Occupancy::Limit::Blocks};

// The blocks that would fit on a multiprocessor if only that resource counted.
int blocks_allowed_by(Occupancy::Limit resource, const LaunchProfile& launch,
                      const DeviceSpec& spec);

// The most registers per thread, or bytes of shared memory per block, with which that many blocks
// would fit. Nothing for the other resources, or if no amount would do.
std::optional<int> most_that_fits(Occupancy::Limit resource, int blocks,
                                  const LaunchProfile& launch, const DeviceSpec& spec);

}  // namespace warplab
