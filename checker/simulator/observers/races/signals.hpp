// Notes which flags and locks connect two threads, whether or not fences make them count. It never
// decides that there is a race. It tells a missing fence from other mistakes, once there is one.
#pragma once

#include "simulator/machine/block.hpp"

namespace warplab::sim {

class Signals {
 public:
  enum class Link : uint8_t { None, Flag, Lock };

  void start_block() { reads_ = {}; }

  // One lane stands for the access, since signals come from single threads.
  void note(Warp& warp, const Access& access) {
    const Op& op = *access.request.op;
    Block& block = warp.block();
    if (block.launch().parallel()) return;  // a race would make the launch run again, in order
    const uint64_t address = access.request.address[first_lane(access.lanes)];
    if (access.request.type != AccessType::Read) {
      for (const int writer : {warp.index(), kWholeBlock})
        block.launch().releases().signals().insert(key(address, block.index(), writer));
    }
    const Read& last = reads_[next_ % reads_.size()];
    if (!op.result_used) return;
    if (last.address != address || last.warp != warp.index()) ++next_;
    const uint8_t* word = access.region.data + access.first_offset();
    const bool is_free = std::count(word, word + op.size, 0) == op.size;
    reads_[next_ % reads_.size()] = {address, warp.index(), op.may_lock && is_free};
  }

  // Whether the warp's block lately read a word that the earlier thread's block or warp wrote.
  Link link_to(const Moment& earlier, Warp& warp) const {
    Block& block = warp.block();
    const bool same_block = earlier.block == block.index();
    const int writer = same_block ? earlier.thread / kLanes : kWholeBlock;
    Link link = Link::None;
    for (const Read& read : reads_) {
      if (read.address == 0 || (same_block && read.warp != warp.index())) continue;
      if (block.launch().releases().signals().count(key(read.address, earlier.block, writer)) > 0)
        link = std::max(link, read.took_lock ? Link::Lock : Link::Flag);
    }
    return link == Link::Flag && writer == warp.index() ? Link::None : link;
  }

 private:
  static constexpr int kWholeBlock = kLanes;

  struct Read {
    uint64_t address = 0;
    int warp = 0;
    bool took_lock = false;
  };

  static uint64_t key(uint64_t address, uint64_t block, int warp) {
    return address ^ (block * 64 + warp + 1) * kHashMultiplier;
  }

  std::array<Read, 16> reads_;
  size_t next_ = 0;
};

}  // namespace warplab::sim
