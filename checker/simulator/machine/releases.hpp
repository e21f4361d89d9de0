// What fences have published, as a graph: each node stands for some threads' past, and for the
// past of its parents. Only a launch that runs its blocks in order uses it.
#pragma once

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "simulator/program/op.hpp"

namespace warplab::sim {

// A point in one thread's life. Time counts its block's synchronisations.
struct Moment {
  uint32_t block;
  uint32_t time;
  int thread;
};

class Releases {
 public:
  using Id = uint32_t;  // 0 is the empty past

  // All that a block did before `block_time`, a warp before `warp_time`, and its `lanes` before
  // `time`.
  struct Past {
    uint32_t block = 0;
    uint32_t block_time = 0;
    int warp = 0;
    uint32_t warp_time = 0;
    Mask lanes = 0;
    uint32_t time = 0;
  };

  Id add(const Past& past, Id parent);
  Id join(Id first, Id second);
  // What a location has released after one more write that releases `fenced`.
  Id extend(Id location, Id fenced, uint32_t block);
  // The block that made that write.
  uint32_t last_writer(Id location) const { return nodes_[location].past.block; }
  bool covers(Id known, const Moment& moment);

  // What a word of global memory has released to the whole device.
  void publish(uint64_t address, Id fenced, uint32_t block);
  Id published_at(uint64_t address) const;
  // The counter of grid.sync() releases only when all blocks have arrived. Otherwise a block that
  // left late would seem to have waited for what faster blocks did after the barrier.
  void set_grid_barrier(uint64_t workspace, uint64_t blocks);

  // For advice only: who has written which flags, with or without fences.
  std::unordered_set<uint64_t>& signals() { return signals_; }

 private:
  struct Node {
    Past past;
    std::array<Id, 2> parents{};
    Id chain = 0;  // the first node of the location whose history this is
  };

  bool gather(Id root);

  std::vector<Node> nodes_{{}};
  std::unordered_map<uint64_t, Id> global_locations_;
  std::unordered_set<uint64_t> signals_;

  struct GridBarrier {
    uint64_t counter = 0;  // its address
    uint64_t blocks = 0;
    uint64_t arrivals = 0;
    Id arrived = 0;
  };
  GridBarrier grid_barrier_;

  // The ancestors of the last node that needed a full search, by block.
  Id gathered_root_ = 0;
  std::unordered_set<Id> gathered_;
  std::unordered_map<uint32_t, std::vector<Id>> gathered_by_block_;
};

}  // namespace warplab::sim
