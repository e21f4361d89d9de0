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
    bool block_scope = false;  // it counts only for that block's own threads
  };

  Id add(const Past& past, Id parent);
  Id join(Id first, Id second);
  // What a location has released after one more write that releases `fenced`.
  Id extend(Id location, Id fenced);

  bool covers(Id known, const Moment& moment, uint32_t asking_block);

  std::unordered_map<uint64_t, Id>& global_locations() { return global_locations_; }

 private:
  struct Node {
    Past past;
    std::array<Id, 2> parents{};
    Id chain = 0;  // the first node of the location whose history this is
  };

  bool gather(Id root);

  std::vector<Node> nodes_{{}};
  std::unordered_map<uint64_t, Id> global_locations_;

  // The ancestors of the last node that needed a full search, by block.
  Id gathered_root_ = 0;
  std::unordered_set<Id> gathered_;
  std::unordered_map<uint32_t, std::vector<Id>> gathered_by_block_;
};

}  // namespace warplab::sim
