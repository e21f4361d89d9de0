// The order that barriers, warp barriers, fences and atomics impose on a block's threads. A race is
// two accesses that this order leaves unrelated, whichever happened to run first.
#pragma once

#include <map>
#include <optional>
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
  // reader's future. That holds between blocks only if the fence and the write have device scope.
  // The reader of a flag needs no fence, since CUDA's own samples leave it out.
  void fence(int warp, Mask lanes, Scope scope);
  void release(int thread, uint64_t address, Scope scope);
  void acquire(int thread, uint64_t address);

  // Taking a lock acquires only at the next fence or barrier. A store that comes before that is not
  // protected, whichever thread gets the lock first, so unlocking then releases nothing.
  void lock(int thread, uint64_t address);
  void note_store(int warp, Mask lanes) {
    if (!locks_.empty()) note_store_under_locks(warp, lanes);
  }
  // Call before releasing a zero. Returns how far that release reaches, if it has any effect.
  std::optional<Scope> unlock(int thread, uint64_t address, Scope scope);

  // Quick, and blind to fences.
  bool surely_precedes(const Moment& earlier, int thread) const {
    if (earlier.block != block_) return false;
    if (earlier.time < barrier_time_ || earlier.thread == thread) return true;
    return earlier.thread / kLanes == thread / kLanes &&
           earlier.time < met_at(thread, earlier.thread % kLanes);
  }
  // The same, where the answer must also hold for the next threads after both, in their warps.
  bool precedes_whole_run(const Moment& earlier, int thread) const {
    if (earlier.block != block_) return false;
    return earlier.time < barrier_time_ || earlier.thread == thread ||
           (earlier.thread / kLanes == thread / kLanes &&
            earlier.time < warps_[thread / kLanes].all);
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
  struct Lock {
    uint64_t address = 0;
    Id from_own_block = 0;  // what it has still to acquire
    Id from_other_blocks = 0;
    std::optional<Scope> fenced;                    // the widest fence since it was taken
    std::optional<Scope> protects = Scope::Device;  // the same, as it was at the first store
  };

  void note_store_under_locks(int warp, Mask lanes);
  void finish_locking(int thread, Lock& lock, Scope scope);
  Id released_to_block(uint64_t address) const;
  Id past_of(int warp, Mask lanes);
  void share(int first_thread, int count, Mask lanes);

  Releases& graph_;
  uint32_t block_ = 0;
  uint32_t now_ = 0;
  uint32_t barrier_time_ = 0;
  std::vector<WarpClock> warps_;
  bool linked_ = false;        // any of the following is in use
  std::vector<Id> acquired_;   // for each thread: what it knows to be in its past
  std::vector<Id> fenced_;     // what its next strong write will release to its own block
  std::vector<Id> published_;  // and to all blocks
  std::unordered_map<uint64_t, Id> block_locations_;  // what words have released to this block only
  std::map<int, Lock> locks_;                         // the last that each thread took
  std::array<Id, 16> arrivals_{};
};

}  // namespace warplab::sim
