// Where a request's lanes lie relative to its first lane.
//
// A kernel makes millions of requests, in only a few patterns. Whatever follows from a pattern is
// therefore worked out once, here and in the observers, and not for each lane of each request.
#pragma once

#include "simulator/machine/lanes.hpp"

namespace warplab::sim {

struct AddressPattern {
  alignas(32) PerLane<int64_t> distance{};  // in bytes, and 0 for lanes that take no part
  Mask lanes = 0;
  int size = 0;
  int64_t lowest = 0;
  int64_t highest = 0;
  bool aligned = true;        // every distance is a multiple of the size
  Mask follows = 0;           // the lanes whose bytes come straight after the previous lane's
  bool halves_agree = false;  // all 32 lanes take part, and each half of them has one address
  uint64_t serial = 0;        // different for every pattern that one cache has held

  // Calls work(first_lane, count) for each run of lanes whose bytes are contiguous.
  template <class Work>
  void for_runs(Work work) const {
    for_lanes(lanes & ~follows, [&](int first) {
      work(first, 1 + __builtin_ctzll(~(uint64_t{follows} >> (first + 1U))));
    });
  }
};

class PatternCache {
 public:
  // The result is valid until the next call.
  const AddressPattern& find(const PerLane<uint64_t>& addresses, Mask lanes, int size);

 private:
  static constexpr unsigned kIndexBits = 5;

  std::array<AddressPattern, size_t{1} << kIndexBits> patterns_;
  uint64_t last_serial_ = 0;
};

// An observer's results for recent patterns, each at one alignment.
template <class Result>
class PatternResults {
 public:
  // `variant` is below 65536, and stands for all else that the result depends on.
  template <class WorkOut>
  const Result& find(const AddressPattern& pattern, uint64_t variant, WorkOut work_out) {
    const uint64_t key = pattern.serial << 16U | variant;
    const size_t index = key * kHashMultiplier >> (64 - kIndexBits);
    if (std::exchange(keys_[index], key) != key) work_out(results_[index]);
    return results_[index];
  }

 private:
  static constexpr unsigned kIndexBits = 6;

  std::array<uint64_t, size_t{1} << kIndexBits> keys_{};
  std::array<Result, size_t{1} << kIndexBits> results_;
};

}  // namespace warplab::sim
