// Loops over 32 lanes, written so that the host's compiler turns them into vector instructions.
#pragma once

#include <algorithm>
#include <cstring>
#include <utility>

#include "simulator/machine/events.hpp"

namespace warplab::sim {

template <class T>
inline constexpr PerLane<T> kLaneBits = [] {
  PerLane<T> bits{};
  for (int lane = 0; lane < kLanes; ++lane) bits[lane] = lane_bit(lane);
  return bits;
}();

template <class T>
void blend(T* target, const PerLane<T>& values, Mask lanes) {
  if (lanes == kAllLanes) {
    std::memcpy(target, values.data(), sizeof values);
    return;
  }
  for (int lane = 0; lane < kLanes; ++lane) {
    const T chosen = (kLaneBits<T>[lane] & lanes) != 0 ? ~T{0} : T{0};
    target[lane] = (values[lane] & chosen) | (target[lane] & ~chosen);
  }
}

// The lanes in which a predicate is true.
inline Mask mask_of(const uint32_t* predicate) {
  Mask mask = 0;
  for (int lane = 0; lane < kLanes; ++lane) mask |= predicate[lane] & kLaneBits<uint32_t>[lane];
  return mask;
}

// The union of the bits of those lanes' distances from `base`.
inline uint64_t spread_from(uint64_t base, const PerLane<uint64_t>& addresses, Mask lanes) {
  uint64_t bits = 0;
  if (lanes == kAllLanes) {
    for (const uint64_t address : addresses) bits |= address - base;
    return bits;
  }
  for (int lane = 0; lane < kLanes; ++lane) {
    bits |=
        (addresses[lane] - base) & ((kLaneBits<uint64_t>[lane] & lanes) != 0 ? ~uint64_t{0} : 0);
  }
  return bits;
}

inline bool all_equal(const PerLane<uint64_t>& addresses, Mask lanes) {
  return spread_from(addresses[first_lane(lanes)], addresses, lanes) == 0;
}

// Whether those lanes' addresses all lie from `low` to `high`. One outside makes a sign bit.
inline bool all_within(const PerLane<uint64_t>& addresses, Mask lanes, uint64_t low,
                       uint64_t high) {
  uint64_t signs = 0;
  if (lanes == kAllLanes) {
    for (const uint64_t address : addresses) signs |= (address - low) | (high - address);
  } else {
    for_lanes(lanes,
              [&](int lane) { signs |= (addresses[lane] - low) | (high - addresses[lane]); });
  }
  return signs >> 63U == 0;
}

}  // namespace warplab::sim
