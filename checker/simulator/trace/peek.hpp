// Reads memory for a trace, without the checks, the counting or the findings of a real access.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>

#include "simulator/machine/memory_access.hpp"

namespace warplab::sim {

inline bool is_written(const Region& region, uint64_t offset, int size) {
  return region.all_written || std::memchr(region.written + offset, 0, size) == nullptr;
}

// Up to 8 bytes. It gives nothing if they are outside the region, or have not all been written.
inline std::optional<uint64_t> peek(const Region& region, uint64_t offset, int size) {
  if (!region.holds(region.base + offset, size) || !is_written(region, offset, size))
    return std::nullopt;
  uint64_t bits = 0;
  std::memcpy(&bits, region.data + offset, size);
  return bits;
}

// The same through a generic address, as that lane sees it.
inline std::optional<uint64_t> peek(Warp& warp, int lane, uint64_t address, int size) {
  const Space space = space_of(address);
  if (space != Space::Global) address %= kWindowSize;
  if (space == Space::Local) return warp.local().peek(address, size, lane);
  const Region* region = space == Space::Shared ? warp.block().shared_array_near(address)
                                                : warp.block().global_region(address, size);
  return region != nullptr ? peek(*region, address - region->base, size) : std::nullopt;
}

}  // namespace warplab::sim
