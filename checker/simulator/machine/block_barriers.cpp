// A warp counts as having reached a barrier when all its living lanes wait at it.

#include <cstring>
#include "simulator/machine/block.hpp"

namespace warplab::sim {

bool Block::arrive(Warp& warp, const Op& op, uint32_t id, uint32_t threads) {
  barriers_[id].threads = threads;
  if (static_cast<BarrierKind>(op.mode & kBarrierKindBits) != BarrierKind::Arrive) return true;
  launch_.require_order();

  ordering_.arrive(id, warp.index());
  barriers_[id].arrived |= lane_bit(warp.index());
  release_if_complete(id);
  return false;
}

void Block::pass_block_barrier() {
  notify(&Observer::on_block_barrier);
  ordering_.block_barrier();
  // An array that is full is quicker to read. Most are filled before the first few barriers.
  ++barriers_passed_;
  if ((barriers_passed_ & (barriers_passed_ - 1)) != 0) return;
  for (Region& array : shared_arrays_)
    array.all_written = array.all_written || std::memchr(array.written, 0, array.size) == nullptr;
}

// The usual case, in which every living thread waits at one __syncthreads().
bool Block::release_plain_barrier() {
  if (at_barrier_ != living_) return false;
  const Warp::Path& first = warps_[first_lane(living_)].paths()[0];
  bool alike = program().ops[first.pc].outs == 0 && barriers_[first.barrier].arrived == 0;
  for_lanes(living_, [&](int i) {
    const std::vector<Warp::Path>& paths = warps_[i].paths();
    alike &= paths.size() == 1 && paths[0].pc == first.pc && paths[0].barrier == first.barrier;
  });
  if (!alike) return false;
  pass_block_barrier();
  for_lanes(std::exchange(at_barrier_, 0), [&](int i) { warps_[i].pass_plain_barrier(); });
  return true;
}

bool Block::release_barriers() {
  if (release_plain_barrier()) return true;
  Mask ids = 0;
  for_lanes(at_barrier_,
            [&](int i) { ids |= lane_bit(static_cast<int>(warps_[i].paths()[0].barrier)); });
  bool released = false;
  for_lanes(ids, [&](int id) { released |= release_if_complete(id); });
  return released;
}

bool Block::release_if_complete(uint32_t id) {
  const Mask living = living_;
  Mask waiting = at_barrier_;
  for_lanes(at_barrier_, [&](int i) {
    for (const Warp::Path& path : warps_[i].paths())
      waiting &= path.barrier == id ? kAllLanes : ~lane_bit(i);
  });
  Barrier& barrier = barriers_[id];
  const Mask present = waiting | barrier.arrived;
  const bool enough =
      barrier.threads > 0 && static_cast<uint32_t>(lane_count(present) * kLanes) >= barrier.threads;
  if (!enough && (living & ~present) != 0) return false;

  if (barrier.threads == 0) check_same_barrier(waiting, false);
  if (waiting == living && barrier.arrived == 0) {
    pass_block_barrier();
  } else {
    launch_.require_order();

    ordering_.named_barrier(id, waiting);
  }
  barrier.arrived = 0;

  uint32_t threads = 0;
  uint32_t votes = 0;
  for_lanes(waiting, [&](int i) {
    for (const Warp::Path& path : warps_[i].paths()) {
      const Op& op = program().ops[path.pc];
      if (op.outs == 0) continue;
      warps_[i].garbage().check_use(op, op.in[2], path.lanes, GarbageUse::Branch);
      threads += lane_count(path.lanes);
      votes += lane_count(path.lanes & mask_of(warps_[i].lanes<uint32_t>(op.in[2])));
    }
  });
  for_lanes(waiting, [&](int i) { warps_[i].pass_barrier(votes, threads); });
  at_barrier_ &= ~waiting;
  return true;
}

void Block::check_same_barrier(Mask waiting, bool stuck) {
  const Warp* first_warp = nullptr;
  const Warp::Path* first = nullptr;
  const auto complain = [&](const Warp& warp, const Warp::Path& path) {
    const Site site = first_warp->site_of(*first);
    const Site other = warp.site_of(path);
    const auto describe = [&](LaunchFinding& finding) {
      finding.other = {other, index_, warp.thread(first_lane(path.lanes))};
      finding.details = &path == first ? finding::Simple::BarrierNeverReached
                                       : finding::Simple::DifferentBarriers;
    };
    report(*first_warp, first_lane(first->lanes), FindingKind::BarrierDivergence, site, describe,
           other);
  };
  for (const Warp& warp : warps_) {
    if (!has_lane(waiting, warp.index())) continue;
    for (const Warp::Path& path : warp.paths()) {
      if (first == nullptr) {
        first_warp = &warp;
        first = &path;
      }
      const bool same = path.pc == first->pc && path.barrier == first->barrier;
      if (same || (!stuck && (program().ops[path.pc].mode & kBarrierMayDiverge) != 0)) continue;
      complain(warp, path);
      return;
    }
  }
  if (stuck && first != nullptr) complain(*first_warp, *first);
}

}  // namespace warplab::sim
