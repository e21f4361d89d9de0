// Loops over 32 lanes, written so that the host's compiler turns them into vector instructions.
#pragma once

#include <algorithm>
#include <cstring>
#include <utility>

#include "simulator/program/op.hpp"

namespace warplab::sim {

// Tells the compiler that no iteration of the next loop reads what another one writes.
#ifdef __clang__
#define WARPLAB_INDEPENDENT_LANES
#else
#define WARPLAB_INDEPENDENT_LANES _Pragma("GCC ivdep")
#endif

template <class T>
using PerLane = std::array<T, kLanes>;

// The high bits of a product with this depend on all the bits of the other factor.
constexpr uint64_t kHashMultiplier = 0x9E3779B97F4A7C15;

template <class T>
inline constexpr PerLane<T> kLaneBits = [] {
  PerLane<T> bits{};
  for (int lane = 0; lane < kLanes; ++lane) bits[lane] = lane_bit(lane);
  return bits;
}();

template <class T>
void blend_some(T* target, const PerLane<T>& values, Mask lanes) {
  for (int lane = 0; lane < kLanes; ++lane) {
    const T chosen = (kLaneBits<T>[lane] & lanes) != 0 ? ~T{0} : T{0};
    target[lane] = (values[lane] & chosen) | (target[lane] & ~chosen);
  }
}

// Copies the values of those lanes, and leaves the others.
template <class T>
[[gnu::always_inline]] inline void blend(T* target, const PerLane<T>& values, Mask lanes) {
  if (lanes != kAllLanes) {
    blend_some(target, values, lanes);
    return;
  }
  std::memcpy(target, values.data(), sizeof values);
}

// The lanes in which a predicate is true.
inline Mask mask_of(const uint32_t* predicate) {
  Mask mask = 0;
#ifdef __AVX2__
  using Eight = float __attribute__((vector_size(32), aligned(4)));
#pragma GCC unroll 4
  for (unsigned lane = 0; lane < kLanes; lane += 8) {
    const Eight signs = *reinterpret_cast<const Eight*>(predicate + lane);
    mask |= static_cast<Mask>(__builtin_ia32_movmskps256(signs)) << lane;
  }
#else
  for (int lane = 0; lane < kLanes; ++lane) mask |= predicate[lane] & kLaneBits<uint32_t>[lane];
#endif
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

}  // namespace warplab::sim
