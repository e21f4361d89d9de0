// The order that barriers, warp barriers, fences and atomics impose on a block's threads. A race is
// two accesses that this order leaves unrelated, whichever happened to run first.
#pragma once

#include <unordered_map>
#include <vector>

#include "simulator/machine/events.hpp"
#include "simulator/machine/releases.hpp"

namespace warplab::sim {

class Ordering {
 public:
  Ordering(Releases& graph, int threads);

  void start_block(uint64_t block);
  Moment now(int thread) const { return {block_, now_, thread}; }

  void block_barrier();
  // `lanes` must include any that have exited, if all the living ones take part.
  void warp_barrier(int warp, Mask lanes);
  // A barrier for some warps only. Those that `arrive` go on without waiting.
  void arrive(uint32_t barrier, int warp);
  void named_barrier(uint32_t barrier, Mask waiting_warps);

  // A fence, then a strong write, then a strong read of it, order the writer's past before the
  // reader's future. The reader needs no fence: CUDA's own samples leave it out.
  void fence(int warp, Mask lanes, bool block_scope);
  void release(int thread, uint64_t address, bool shared);
  void acquire(int thread, uint64_t address, bool shared);
  bool has_releases() const { return linked_; }

  // Quick, and blind to fences.
  bool surely_precedes(const Moment& earlier, int thread) const {
    if (earlier.block != block_) return false;
    if (earlier.time < barrier_time_ || earlier.thread == thread) return true;
    return earlier.thread / kLanes == thread / kLanes &&
           earlier.time < met_at(thread, earlier.thread % kLanes);
  }
  bool precedes(const Moment& earlier, int thread);

 private:
  using Id = Releases::Id;

  // When the lanes of a warp last met: all of them, or `pairs[a][b]` as far as lane a knows.
  struct WarpClock {
    uint32_t all = 0;
    std::vector<PerLane<uint32_t>> pairs;
  };

  uint32_t met_at(int thread, int lane) const {
    const WarpClock& clock = warps_[thread / kLanes];
    return clock.pairs.empty() ? clock.all : clock.pairs[thread % kLanes][lane];
  }
  Id past_of(int warp, Mask lanes, bool block_scope);
  void share(int first_thread, int count, Mask lanes);

  Releases& graph_;
  uint32_t block_ = 0;
  uint32_t now_ = 0;
  uint32_t barrier_time_ = 0;
  std::vector<WarpClock> warps_;
  bool linked_ = false;       // any of the following is in use
  std::vector<Id> acquired_;  // for each thread: what it knows to be in its past
  std::vector<Id> fenced_;    // and what its next strong write will release
  std::unordered_map<uint64_t, Id> shared_locations_;
  std::array<Id, 16> arrivals_{};
};

}  // namespace warplab::sim
