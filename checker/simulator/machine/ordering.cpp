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
      fenced_(acquired_.size()),
      published_(acquired_.size()) {}

void Ordering::start_block(uint64_t block) {
  block_ = static_cast<uint32_t>(block);
  now_ = barrier_time_ = 0;
  for (WarpClock& clock : warps_) {
    clock.all = 0;
    clock.pairs.clear();
  }
  if (!locks_.empty()) locks_.clear();
  if (!std::exchange(linked_, false)) return;
  std::fill(acquired_.begin(), acquired_.end(), 0);
  std::fill(fenced_.begin(), fenced_.end(), 0);
  std::fill(published_.begin(), published_.end(), 0);
  block_locations_.clear();
  arrivals_ = {};
}

// Threads that meet pool what they know, and what they have fenced.
void Ordering::share(int first_thread, int count, Mask lanes) {
  if (!linked_) return;
  for (std::vector<Id>* ids : {&acquired_, &fenced_, &published_}) {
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
  for (auto& [thread, lock] : locks_) finish_locking(thread, lock, Scope::Device);
  locks_.clear();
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

Ordering::Id Ordering::past_of(int warp, Mask lanes) {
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
  return graph_.add({block_, barrier_time_, warp, warp_time, lanes, ++now_}, known);
}

void Ordering::arrive(uint32_t barrier, int warp) {
  arrivals_[barrier] = graph_.join(arrivals_[barrier], past_of(warp, kAllLanes));
}

void Ordering::named_barrier(uint32_t barrier, Mask waiting_warps) {
  for_lanes(waiting_warps, [&](int warp) { arrive(barrier, warp); });
  const Id pooled = std::exchange(arrivals_[barrier], 0);
  for_lanes(waiting_warps, [&](int warp) {
    warp_barrier(warp, kAllLanes);
    std::fill_n(acquired_.begin() + std::ptrdiff_t{warp} * kLanes, kLanes, pooled);
  });
}

void Ordering::fence(int warp, Mask lanes, Scope scope) {
  for_lanes(locks_.empty() ? 0 : lanes, [&](int lane) {
    const auto held = locks_.find(warp * kLanes + lane);
    if (held != locks_.end()) finish_locking(held->first, held->second, scope);
  });
  const Id past = past_of(warp, lanes);
  for_lanes(lanes, [&](int lane) {
    fenced_[warp * kLanes + lane] = past;
    if (scope != Scope::Block) published_[warp * kLanes + lane] = past;
  });
}

void Ordering::release(int thread, uint64_t address, Scope scope) {
  const Id published = scope != Scope::Block ? published_[thread] : 0;
  if (published != 0) graph_.publish(address, published, block_);
  if (fenced_[thread] == published) return;
  Id& location = block_locations_[address];
  location = graph_.extend(location, fenced_[thread], block_);
}

Ordering::Id Ordering::released_to_block(uint64_t address) const {
  if (block_locations_.empty()) return 0;
  const auto found = block_locations_.find(address);
  return found != block_locations_.end() ? found->second : 0;
}

void Ordering::acquire(int thread, uint64_t address) {
  for (const Id released : {graph_.published_at(address), released_to_block(address)}) {
    if (released == 0) continue;
    linked_ = true;
    acquired_[thread] = graph_.join(acquired_[thread], released);
  }
}

void Ordering::lock(int thread, uint64_t address) {
  Lock& lock = locks_[thread];
  // One fence may follow the taking of several locks.
  lock = {address, graph_.join(lock.from_own_block, released_to_block(address)),
          lock.from_other_blocks};
  const Id published = graph_.published_at(address);
  Id& waiting =
      graph_.last_writer(published) == block_ ? lock.from_own_block : lock.from_other_blocks;
  waiting = graph_.join(waiting, published);
}

void Ordering::finish_locking(int thread, Lock& lock, Scope scope) {
  lock.fenced = std::max(lock.fenced.value_or(scope), scope);
  Id& acquired = acquired_[thread];
  acquired = graph_.join(acquired, std::exchange(lock.from_own_block, 0));
  if (scope != Scope::Block)
    acquired = graph_.join(acquired, std::exchange(lock.from_other_blocks, 0));
  linked_ |= acquired != 0;
}

void Ordering::note_store_under_locks(int warp, Mask lanes) {
  for_lanes(lanes, [&](int lane) {
    const auto held = locks_.find(warp * kLanes + lane);
    if (held != locks_.end())
      held->second.protects = std::min(held->second.protects, held->second.fenced);
  });
}

std::optional<Scope> Ordering::unlock(int thread, uint64_t address, Scope scope) {
  const auto held = locks_.find(thread);
  if (held == locks_.end() || held->second.address != address) return scope;
  const std::optional<Scope> protects = held->second.protects;
  locks_.erase(held);
  return std::min<std::optional<Scope>>(protects, scope);
}

bool Ordering::precedes(const Moment& earlier, int thread) {
  return surely_precedes(earlier, thread) ||
         (acquired_[thread] != 0 && graph_.covers(acquired_[thread], earlier));
}

}  // namespace warplab::sim
