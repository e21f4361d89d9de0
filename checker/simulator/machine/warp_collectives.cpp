// Shuffles, votes and warp barriers wait until every living lane in their mask has come to one of
// the same kind, though not always the same one. in[0] is the mask.

#include "simulator/machine/block.hpp"

namespace warplab::sim {
namespace {

using State = Warp::Path::State;

}  // namespace

Mask Warp::named_by(const Path& path, int lane) {
  return lanes<uint32_t>(program_.ops[path.pc].in[0])[lane];
}

// The usual case: a whole warp makes the call together, with the full mask, and has no garbage.
bool Warp::runs_collective_at_once(const Op& op) {
  if (active_ != kAllLanes || garbage_.any()) return false;
  const Mask* masks = lanes<Mask>(op.in[0]);
  Mask named_by_all = kAllLanes;
  for (int lane = 0; lane < kLanes; ++lane) named_by_all &= masks[lane];
  if (named_by_all != kAllLanes) return false;

  exchange_.lanes = kAllLanes;
  exchange_.members.fill(kAllLanes);
  for (int i = 1; i < op.ins; ++i) {
    PerLane<uint64_t>& values = exchange_.in[i - 1];
    if (has_lane(op.wide_ins, i)) {
      std::copy_n(lanes<uint64_t>(op.in[i]), kLanes, values.begin());
    } else {
      std::copy_n(lanes<uint32_t>(op.in[i]), kLanes, values.begin());
    }
  }
  op.run(*this, op);
  for (int k = 0; k < op.outs; ++k) {
    if (has_lane(op.wide_outs, k)) {
      std::copy_n(exchange_.out[k].begin(), kLanes, lanes<uint64_t>(op.out[k]));
    } else {
      std::copy_n(exchange_.out[k].begin(), kLanes, lanes<uint32_t>(op.out[k]));
    }
  }
  return true;
}

bool Warp::try_collectives() {
  for (const Path& first : paths_) {
    if (first.state != State::AtCollective) continue;
    const Op& op = program_.ops[first.pc];
    PerLane<Mask> named{};
    Mask waiting = 0;
    for (const Path& path : paths_) {
      const Op& other = program_.ops[path.pc];
      if (path.state != State::AtCollective || other.run != op.run || other.mode != op.mode)
        continue;
      blend(named.data(), *reinterpret_cast<const PerLane<Mask>*>(lanes<Mask>(other.in[0])),
            path.lanes);
      waiting |= path.lanes;
    }
    // A group is ready when all its lanes wait with the same mask.
    Mask ready = 0;
    for (Mask left = waiting; left != 0;) {
      const Mask mask = named[first_lane(left)];
      Mask group = 0;
      for (int lane = 0; lane < kLanes; ++lane)
        group |= named[lane] == mask ? kLaneBits<Mask>[lane] : 0;
      group &= waiting;
      if ((mask & alive_ & ~group) == 0) ready |= group;
      left &= ~group;
    }
    if (ready == 0) continue;
    run_collective(op, ready);
    return true;
  }
  return false;
}

// Nothing else can run, so the lanes that are missing will never come.
void Warp::force_collective() {
  const auto waits = [](const Path& path) { return path.state == State::AtCollective; };
  const Path path = *std::find_if(paths_.begin(), paths_.end(), waits);
  const int lane = first_lane(path.lanes);
  const Mask mask = named_by(path, lane);
  Mask missing = mask & alive_ & ~path.lanes;
  block_.report(*this, lane, FindingKind::WarpMask, site_of(path), [&](LaunchFinding& finding) {
    using Reason = finding::WrongMask::Reason;
    const Reason reason = missing != 0 ? Reason::LaneNeverComes : Reason::LaneGivesOtherMask;
    for_lanes(missing != 0 ? 0 : mask & path.lanes, [&](int other) {
      if (named_by(path, other) != mask) missing |= lane_bit(other);
    });
    const bool tensor = program_.ops[path.pc].in_fragment;
    finding.details =
        finding::WrongMask{tensor ? Reason::NeedsWholeWarp : reason, mask, first_lane(missing)};
  });
  run_collective(program_.ops[path.pc], path.lanes);
}

void Warp::run_collective(const Op& kind, Mask meeting) {
  exchange_.lanes = meeting;
  for (const Path& path : paths_) {
    const Op& op = program_.ops[path.pc];
    for_lanes(path.lanes & meeting, [&](int lane) {
      exchange_.members[lane] = named_by(path, lane);
      exchange_.source[lane] = -1;
      for (int i = 1; i < op.ins; ++i) exchange_.in[i - 1][lane] = input(op, i, lane);
      if (has_lane(exchange_.members[lane], lane)) return;
      block_.report(*this, lane, FindingKind::WarpMask, site_of(path), [&](LaunchFinding& finding) {
        finding.details = finding::WrongMask{finding::WrongMask::Reason::CallerLeftOut,
                                             exchange_.members[lane], lane};
      });
    });
  }
  kind.run(*this, kind);
  garbage_.exchange(exchange_);

  for (size_t i = 0, count = paths_.size(); i < count; ++i) {
    const Path path = paths_[i];
    const Op& op = program_.ops[path.pc];
    const Mask going = path.lanes & meeting;
    if (going == 0) continue;
    for (int k = 0; k < op.outs; ++k) {
      for_lanes(going, [&](int lane) {
        set(op.out[k], has_lane(op.wide_outs, k), lane, exchange_.out[k][lane]);
      });
    }
    paths_[i].lanes &= ~going;
    paths_.push_back({going, path.pc + 1, path.frame, State::Ready, 0, path.last_poll});
  }
}

}  // namespace warplab::sim
