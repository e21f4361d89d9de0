#include "simulator/machine/ordering.hpp"

#include <algorithm>
#include <utility>

#include <cstddef>
#include "simulator/program/program.hpp"

namespace warplab::sim {

Ordering::Ordering(Releases& graph, int threads)
    : graph_(graph),
      warps_(round_up(threads, kLanes) / kLanes),
      acquired_(warps_.size() * kLanes),
      fenced_(acquired_.size()) {}

void Ordering::start_block(uint64_t block) {
  block_ = static_cast<uint32_t>(block);
  now_ = barrier_time_ = 0;
  for (WarpClock& clock : warps_) {
    clock.all = 0;
    clock.pairs.clear();
  }
  if (!std::exchange(linked_, false)) return;
  std::fill(acquired_.begin(), acquired_.end(), 0);
  std::fill(fenced_.begin(), fenced_.end(), 0);
  shared_locations_.clear();
  arrivals_ = {};
}

// Threads that meet pool what they know, and what they have fenced.
void Ordering::share(int first_thread, int count, Mask lanes) {
  if (!linked_) return;
  for (std::vector<Id>* ids : {&acquired_, &fenced_}) {
    Id pooled = 0;
    Id last = 0;
    for (int i = 0; i < count; ++i) {
      const Id id = (*ids)[first_thread + i];
      if (has_lane(lanes, i % kLanes) && std::exchange(last, id) != id)
        pooled = graph_.join(pooled, id);
    }
    for (int i = 0; i < count; ++i) {
      if (has_lane(lanes, i % kLanes)) (*ids)[first_thread + i] = pooled;
    }
  }
}

void Ordering::block_barrier() {
  barrier_time_ = ++now_;
  share(0, static_cast<int>(acquired_.size()), kAllLanes);
}

void Ordering::warp_barrier(int warp, Mask lanes) {
  ++now_;
  share(warp * kLanes, kLanes, lanes);
  WarpClock& clock = warps_[warp];
  if (lanes == kAllLanes) {
    clock.all = now_;
    clock.pairs.clear();
    return;
  }
  PerLane<uint32_t> pooled;
  pooled.fill(clock.all);
  clock.pairs.resize(kLanes, pooled);
  for_lanes(lanes, [&](int lane) {
    for (int other = 0; other < kLanes; ++other)
      pooled[other] = std::max(pooled[other], clock.pairs[lane][other]);
    pooled[lane] = now_;
  });
  for_lanes(lanes, [&](int lane) { clock.pairs[lane] = pooled; });
}

Ordering::Id Ordering::past_of(int warp, Mask lanes, bool block_scope) {
  linked_ = true;
  Id known = 0;
  Id last = 0;
  uint32_t warp_time = 0;
  for_lanes(lanes, [&](int lane) {
    const int thread = warp * kLanes + lane;
    if (std::exchange(last, acquired_[thread]) != acquired_[thread])
      known = graph_.join(known, last);
    // Each lane's own entry is when it last met any other.
    warp_time = std::max(warp_time, met_at(thread, lane));
  });
  return graph_.add({block_, barrier_time_, warp, warp_time, lanes, ++now_, block_scope}, known);
}

void Ordering::arrive(uint32_t barrier, int warp) {
  arrivals_[barrier] = graph_.join(arrivals_[barrier], past_of(warp, kAllLanes, true));
}

void Ordering::named_barrier(uint32_t barrier, Mask waiting_warps) {
  for_lanes(waiting_warps, [&](int warp) { arrive(barrier, warp); });
  const Id pooled = std::exchange(arrivals_[barrier], 0);
  for_lanes(waiting_warps, [&](int warp) {
    warp_barrier(warp, kAllLanes);
    std::fill_n(acquired_.begin() + std::ptrdiff_t{warp} * kLanes, kLanes, pooled);
  });
}

void Ordering::fence(int warp, Mask lanes, bool block_scope) {
  const Id past = past_of(warp, lanes, block_scope);
  for_lanes(lanes, [&](int lane) {
    Id& fenced = fenced_[warp * kLanes + lane];
    // A narrower fence does not take back what a wider one published.
    fenced = block_scope ? graph_.join(fenced, past) : past;
  });
}

void Ordering::release(int thread, uint64_t address, bool shared) {
  if (fenced_[thread] == 0) return;
  Id& location = (shared ? shared_locations_ : graph_.global_locations())[address];
  location = graph_.extend(location, fenced_[thread]);
}

void Ordering::acquire(int thread, uint64_t address, bool shared) {
  const std::unordered_map<uint64_t, Id>& locations =
      shared ? shared_locations_ : graph_.global_locations();
  if (locations.empty()) return;
  const auto found = locations.find(address);
  if (found == locations.end()) return;
  linked_ = true;
  acquired_[thread] = graph_.join(acquired_[thread], found->second);
}

bool Ordering::precedes(const Moment& earlier, int thread) {
  return surely_precedes(earlier, thread) ||
         (acquired_[thread] != 0 && graph_.covers(acquired_[thread], earlier, block_));
}

}  // namespace warplab::sim
