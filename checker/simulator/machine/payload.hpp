#pragma once

#include "simulator/machine/events.hpp"

namespace warplab::sim {

constexpr int kWidestAccess = 16;

// Where a garbage value came from.
struct Origin {
  enum class Source : uint8_t { Global, Shared, Local, Variable, Shuffle };

  uint64_t address;  // or the lane that a shuffle read
  Site site;
  uint16_t thread;
  Source source;
  bool whole : 1;     // all that was loaded was garbage, so it is no struct's padding
  bool computed : 1;  // it has been through arithmetic
  bool through_shared : 1;
};

// Data on its way between memory and registers.
struct Payload {  // NOLINT(cppcoreguidelines-pro-type-member-init): only `spoiled` lanes are read
  alignas(64) std::array<uint8_t, size_t{kLanes} * kWidestAccess> bytes;  // `size` for each lane
  Mask spoiled = 0;
  PerLane<uint16_t> garbage_bytes;  // a bit for each
  PerLane<Origin> origin;

  uint8_t* of(int lane, int size) { return &bytes[static_cast<size_t>(lane) * size]; }
  const uint8_t* of(int lane, int size) const { return &bytes[static_cast<size_t>(lane) * size]; }
};

}  // namespace warplab::sim
