#include "simulator/machine/address_pattern.hpp"

namespace warplab::sim {
namespace {

uint64_t if_among(Mask lanes, int lane, uint64_t value) {
  return value & ((kLaneBits<uint64_t>[lane] & lanes) != 0 ? ~uint64_t{0} : 0);
}

bool matches(const AddressPattern& pattern, const PerLane<uint64_t>& addresses, uint64_t first) {
  uint64_t differences = 0;
  const Mask lanes = pattern.lanes;
  const auto difference = [&](int lane) {
    return (addresses[lane] - first) ^ static_cast<uint64_t>(pattern.distance[lane]);
  };
  if (lanes == kAllLanes) {
#pragma GCC unroll 8
    for (int lane = 0; lane < kLanes; ++lane) differences |= difference(lane);
  } else {
    for (int lane = 0; lane < kLanes; ++lane)
      differences |= if_among(lanes, lane, difference(lane));
  }
  return differences == 0;
}

void describe(AddressPattern& pattern, const PerLane<uint64_t>& addresses, uint64_t first) {
  const Mask lanes = pattern.lanes;
  const int64_t size = pattern.size;
  std::array<uint64_t, kLanes + 1> distance;  // with a spare one before lane 0
  distance[0] = 0;
  uint64_t bits = 0;
  int64_t lowest = 0;
  int64_t highest = 0;
  for (int lane = 0; lane < kLanes; ++lane) {
    const uint64_t own = distance[lane + 1] = if_among(lanes, lane, addresses[lane] - first);
    bits |= own;
    lowest = std::min(lowest, static_cast<int64_t>(own));
    highest = std::max(highest, static_cast<int64_t>(own));
  }
  uint64_t follows = 0;
  for (int lane = 0; lane < kLanes; ++lane)
    follows |=
        kLaneBits<uint64_t>[lane] & (distance[lane + 1] == distance[lane] + size ? ~0ULL : 0);
  std::memcpy(pattern.distance.data(), &distance[1], sizeof pattern.distance);
  const auto is_uniform = [&](int half) {
    return std::equal(&distance[half + 1], &distance[half + kLanes / 2], &distance[half + 2]);
  };
  pattern.halves_agree = lanes == kAllLanes && is_uniform(0) && is_uniform(kLanes / 2);
  pattern.lowest = lowest;
  pattern.highest = highest;
  pattern.aligned = (bits & (size - 1)) == 0;
  pattern.follows = static_cast<Mask>(follows) & lanes & lanes << 1U;
}

}  // namespace

const AddressPattern& PatternCache::find(const PerLane<uint64_t>& addresses, Mask lanes, int size) {
  const uint64_t first = addresses[first_lane(lanes)];
  const uint64_t last = addresses[kLanes - 1 - __builtin_clz(lanes)];
  const uint64_t hash = ((last - first) << 5U ^ uint64_t{lanes} << 20U ^ size) * kHashMultiplier;
  AddressPattern& pattern = patterns_[hash >> (64 - kIndexBits)];
  if (pattern.lanes == lanes && pattern.size == size && matches(pattern, addresses, first))
    return pattern;
  pattern.lanes = lanes;
  pattern.size = size;
  pattern.serial = ++last_serial_;
  describe(pattern, addresses, first);
  return pattern;
}

}  // namespace warplab::sim
