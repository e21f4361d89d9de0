// Loops over 32 lanes, written so that the host's compiler turns them into vector instructions.
#pragma once

#include <algorithm>
#include <cstring>
#include <utility>

#include "simulator/machine/events.hpp"

namespace warplab::sim {

template <class To, class From>
To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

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

// The lowest and highest of those lanes' addresses.
inline std::pair<uint64_t, uint64_t> range_of(const PerLane<uint64_t>& addresses, Mask lanes) {
  const uint64_t first = addresses[first_lane(lanes)];
  int64_t low = 0;
  int64_t high = 0;
  for (int lane = 0; lane < kLanes; ++lane) {
    const uint64_t chosen = (kLaneBits<uint64_t>[lane] & lanes) != 0 ? ~uint64_t{0} : 0;
    const auto distance = static_cast<int64_t>((addresses[lane] - first) & chosen);
    low = std::min(low, distance);
    high = std::max(high, distance);
  }
  return {first + low, first + high};
}

}  // namespace warplab::sim
