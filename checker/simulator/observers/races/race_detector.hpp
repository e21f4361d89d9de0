// Compares one access with the records of the cells that it accesses, and adds it to them.
#pragma once

#include "simulator/machine/block.hpp"
#include "simulator/observers/races/barrier_review.hpp"
#include "simulator/observers/races/shadow.hpp"
#include "simulator/observers/races/signals.hpp"

namespace warplab::sim {

// What each warp of a block stored lately, and when.
class RecentStores {
 public:
  void note(const Warp& warp, const Access& access, uint32_t time);
  void clear() { stores_.clear(); }
  // Whether that line stored to that address for this very lane, no earlier than `time`.
  bool stored(const Warp& warp, int lane, Site site, uint64_t address, uint32_t time) const;

 private:
  struct Store {
    Site site = 0;
    uint32_t time = 0;
    Mask lanes = 0;
    int size = 0;
    PerLane<uint64_t> address{};
  };
  static constexpr size_t kKept = 8;  // per warp

  std::vector<Store> stores_;
};

class RaceDetector {
 public:
  // Records below `floor` are from before the block's last barrier, and need no look.
  RaceDetector(Warp& warp, const Access& access, AccessTable& accesses, uint32_t number,
               AccessId floor, const RecentStores& recent, const Signals& signals,
               BarrierReview& barriers)
      : warp_(warp),
        order_(warp.block().ordering()),
        access_(access),
        accesses_(accesses),
        number_(number),
        floor_(floor),
        recent_(recent),
        signals_(signals),
        barriers_(barriers) {}

  // For lanes whose bytes are contiguous and in one page, from `offset` on. True if that is the
  // first store to some of them.
  bool check(ShadowPage& page, uint64_t offset, int first, int count);

 private:
  using Role = ShadowPage::Role;

  Moment moment_of(AccessId record) const {
    const WarpAccess& made = accesses_[record / kLanes];
    return {made.block, made.time, made.warp * kLanes + static_cast<int>(record % kLanes)};
  }
  bool unordered(AccessId record) const {
    return record >= floor_ && !order_.precedes(moment_of(record), thread_);
  }
  bool are_all_before(const AccessId* records, unsigned cells, unsigned shift, int first) const;
  bool check_lane(ShadowPage& page, uint64_t offset, int lane);
  bool is_harmless_pair(AccessId record, Role role) const;
  finding::Race::Reason reason_for(AccessId record) const;
  void check_against(ShadowPage& page, Role first, size_t cell);
  void remember(ShadowPage& page, Role first, size_t cell);
  void plain_write(ShadowPage& page, size_t cell, uint64_t byte);
  void report(AccessId record, Role role) const;

  Warp& warp_;
  Ordering& order_;
  const Access& access_;
  AccessTable& accesses_;
  uint32_t number_;
  AccessId floor_;
  const RecentStores& recent_;
  const Signals& signals_;
  BarrierReview& barriers_;
  int lane_ = 0;
  int thread_ = 0;
  AccessId own_ = 0;
  Mask checked_ = 0;
};

}  // namespace warplab::sim
