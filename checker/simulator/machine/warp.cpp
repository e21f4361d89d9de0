// Scheduling within a warp. The path that is furthest behind always runs, which brings lanes back
// together as early as they can be. A path that only waits gives way to the others.
#include "simulator/machine/warp.hpp"

#include "simulator/machine/block.hpp"

namespace warplab::sim {
namespace {

using State = Warp::Path::State;

constexpr int kTurnsOfALoop = 4096;  // before other warps get to run

}  // namespace

Warp::Warp(Block& block, int index)
    : block_(block),
      program_(block.program()),
      index_(index),
      slots_(program_.slot_count + 1),
      garbage_(*this) {
  active_ = kAllLanes;
  for (const Program::Constant& constant : program_.constants) {
    if (constant.wide) {
      broadcast(constant.reg, constant.value);
    } else {
      broadcast(constant.reg, static_cast<uint32_t>(constant.value));
    }
  }
  for (const auto& [reg, which] : program_.specials) set_special(reg, which);
  for (const Op& op : program_.ops) {
    if (op.invariants_from_here > 0) op.run(*this, op);
  }
}

void Warp::set_special(Reg reg, Special which) {
  const LaunchShape& shape = block_.shape();
  const auto number = static_cast<size_t>(which);
  const auto along = [&](const Dim3& dim) { return std::array{dim.x, dim.y, dim.z}[number % 3]; };
  if (which >= Special::BlockX && which <= Special::BlockZ) {
    broadcast(reg, along(block_.coordinates()));
    return;
  }
  const uint32_t dynamic = shape.dynamic_shared;
  for (int lane = 0; lane < kLanes; ++lane) {
    const Mask own = lane_bit(lane);
    const std::array<uint32_t, 10> others{
        static_cast<uint32_t>(lane),
        static_cast<uint32_t>(index_),
        static_cast<uint32_t>(block_.index() % block_.launch().device().spec.multiprocessors),
        own,
        own - 1,
        own | (own - 1),
        ~(own | (own - 1)),
        ~(own - 1),
        dynamic,
        dynamic + program_.static_shared_size};
    uint32_t& value = lanes<uint32_t>(reg)[lane];
    if (which <= Special::ThreadZ) {
      value = along(shape.block.at(thread(lane)));
    } else if (which <= Special::GridSizeZ) {
      value = along(which <= Special::BlockSizeZ ? shape.block : shape.grid);
    } else {
      value = others[number - static_cast<size_t>(Special::Lane)];
    }
  }
}

void Warp::start() {
  active_ = kAllLanes;
  for (const auto& [reg, which] : program_.specials) {
    if ((which >= Special::BlockX && which <= Special::BlockZ) ||
        which == Special::Multiprocessor) {
      set_special(reg, which);
    }
  }
  const auto threads = static_cast<int>(block_.shape().block.count()) - thread(0);
  alive_ = threads >= kLanes ? kAllLanes : lane_bit(threads) - 1;
  paths_.clear();
  frames_.clear();
  loop_turns_.clear();
  pending_copies_.clear();
  ops_run_ = poll_ = clock_reads_ = clock_skew_ = 0;
  garbage_.reset();
  loop_watch_.reset();
  enter(program_.routines[0], alive_, -1);
}

Warp::Stop Warp::run() {
  wake_spinners();
  for (turns_left_ = kTurnsOfALoop; turns_left_ > 0;) {
    const bool is_whole = paths_.size() == 1 && paths_[0].lanes != 0;
    if (is_whole && paths_[0].state == State::AtBarrier) return Stop::AtBarrier;
    meeting_pc_ = ~0U;
    current_ = 0;
    if ((is_whole && paths_[0].state == State::Ready) || choose_path()) {
      run_path();
      continue;
    }
    const auto any = [&](State state) {
      return std::any_of(paths_.begin(), paths_.end(),
                         [&](const Path& path) { return path.state == state; });
    };
    if (paths_.empty()) return Stop::Exited;
    if (any(State::Spinning)) return Stop::Spinning;
    if (!any(State::AtCollective)) return Stop::AtBarrier;
    force_collective();
  }
  return Stop::Preempted;
}

// Joins paths that have met, and picks the one in the deepest call with the lowest pc.
bool Warp::choose_path() {
  if (paths_.size() == 1 && paths_[0].lanes == 0) paths_.clear();
  if (paths_.empty()) return false;
  const auto absorbed = [&](size_t i) {
    for (size_t k = 0; k < i; ++k) {
      Path& other = paths_[k];
      if (other.pc != paths_[i].pc || other.frame != paths_[i].frame ||
          other.state != paths_[i].state)
        continue;
      if (other.barrier != paths_[i].barrier) continue;
      other.lanes |= paths_[i].lanes;
      return true;
    }
    return false;
  };
  for (size_t i = paths_.size(); i-- > 0;) {
    if (paths_[i].lanes == 0 || absorbed(i))
      paths_.erase(paths_.begin() + static_cast<ptrdiff_t>(i));
  }
  if (try_collectives()) return choose_path();

  const auto rank = [&](const Path& path) {
    return std::tuple(path.state != State::Ready, -frames_[path.frame].depth, path.pc);
  };
  const auto best =
      std::min_element(paths_.begin(), paths_.end(),
                       [&](const Path& a, const Path& b) { return rank(a) < rank(b); });
  if (best == paths_.end() || best->state != State::Ready) return false;
  current_ = best - paths_.begin();
  for (const Path& other : paths_) {
    if (other.state == State::Ready && other.frame == best->frame && other.pc > best->pc) {
      meeting_pc_ = std::min(meeting_pc_, other.pc);
    }
  }
  return true;
}

inline Mask Warp::guarded_lanes(const Op& op, Mask lanes_on_path) {
  if (garbage_.any()) garbage_.check_use(op, op.guard, lanes_on_path, GarbageUse::Branch);
  const Mask set = mask_of(lanes<uint32_t>(op.guard));
  return lanes_on_path & (op.guard_negated ? ~set : set);
}

// Moves lanes of the current path to a new one. The others go on to the next op.
void Warp::split(Mask leaving, uint32_t pc, int frame, State state, uint32_t barrier) {
  Path& path = paths_[current_];
  if (leaving == path.lanes) {
    std::tie(path.pc, path.frame, path.state, path.barrier) = std::tie(pc, frame, state, barrier);
    return;
  }
  const Path moved{leaving, pc, frame, state, barrier, path.last_poll};
  path.lanes &= ~leaving;
  ++path.pc;
  paths_.push_back(moved);
}

// True if the current path can simply go on from its new pc.
inline bool Warp::branch(const Op& op, uint32_t pc) {
  Path& path = paths_[current_];
  if (active_ != path.lanes) {  // so it jumps forward, since a jump back is never conditional
    block_.notify(&Observer::on_divergence, *this, op, active_, path.lanes & ~active_);
    split(active_, op.target, frame_, State::Ready);
    return false;
  }
  path.pc = op.target;
  if (op.target > pc) return true;

  auto loop = loop_turns_.rbegin();
  while (loop != loop_turns_.rend() && loop->first != pc) ++loop;
  ++(loop != loop_turns_.rend() ? *loop : loop_turns_.emplace_back(pc, 0)).second;
  block_.spend(*this, op, pc - op.target + 1);
  if (const uint64_t seen = std::exchange(poll_, 0); seen != 0) {
    if (std::exchange(path.last_poll, seen) == seen) path.state = State::Spinning;
    return false;
  }
  return --turns_left_ > 0;
}

inline void Warp::arrive_at_barrier(const Op& op) {
  const int lane = first_lane(active_);
  const auto id = static_cast<uint32_t>(input(op, 0, lane) % kBarriers);
  const bool waits = block_.arrive(*this, op, id, static_cast<uint32_t>(input(op, 1, lane)));
  const uint32_t pc = paths_[current_].pc;
  split(active_, waits ? pc : pc + 1, frame_, waits ? State::AtBarrier : State::Ready,
        waits ? id : 0);
}

void Warp::pass_barrier(uint32_t true_count, uint32_t thread_count) {
  for (Path& path : paths_) {
    const Op& op = program_.ops[path.pc++];
    path.state = State::Ready;
    path.barrier = 0;
    if (op.outs == 0) continue;
    const auto kind = static_cast<BarrierKind>(op.mode & kBarrierKindBits);
    const bool truth = kind == BarrierKind::All ? true_count == thread_count : true_count > 0;
    const uint32_t predicate = truth ? ~0U : 0;
    active_ = path.lanes;
    broadcast(op.out[0], kind == BarrierKind::Count ? true_count : predicate);
    garbage_.clear(op.out[0], active_);
  }
}

void Warp::run_path() {
  const Op* const ops = program_.ops.data();
  OpCount* const count_steps = block_.op_count_steps();
  const Mask on_path = paths_[current_].lanes;
  const OpCount one{1, static_cast<uint64_t>(lane_count(on_path)), index_ == 0 ? 1U : 0U};
  frame_ = paths_[current_].frame;
  const uint32_t meeting_pc = meeting_pc_;
  uint32_t pc = paths_[current_].pc;
  uint32_t first = pc;  // of the ops that have not been counted yet
  const auto count_up_to = [&](uint32_t end) {
    count_steps[first] += one;
    count_steps[end] -= one;
    ops_run_ += end - first;
  };
  while (pc < meeting_pc) {
    const Op& op = ops[pc];
    if (op.invariants_from_here > 0) {
      pc = std::min(pc + op.invariants_from_here, meeting_pc);
      continue;
    }
    active_ = op.guard == kNoReg ? on_path : guarded_lanes(op, on_path);
    if (active_ != 0 && op.flow == Flow::Next) {
      if (loop_watch_.is_on()) loop_watch_.note(*this, op);
      if (garbage_.any() && op.spread != Spread::Own) {
        garbage_.run(op);
      } else {
        op.run(*this, op);
      }
      ++pc;
      continue;
    }
    if (active_ == 0 || (op.flow == Flow::Collective && runs_collective_at_once(op))) {
      ++pc;
      continue;
    }
    count_up_to(pc + 1);
    paths_[current_].pc = pc;
    if (op.flow != Flow::Branch) {
      leave_path(op);
      return;
    }
    if (!branch(op, pc)) return;
    first = pc = op.target;
  }
  count_up_to(pc);
  paths_[current_].pc = pc;
}

// The ops after which another path may have to run.
inline void Warp::leave_path(const Op& op) {
  Path& path = paths_[current_];
  switch (op.flow) {
    case Flow::Call:
      call(op);
      break;
    case Flow::Return:
      return_to_caller();
      break;
    case Flow::Barrier:
      arrive_at_barrier(op);
      break;
    case Flow::Collective:
      split(active_, path.pc, frame_, State::AtCollective);
      break;
    default:
      alive_ &= ~active_;
      path.lanes &= ~active_;
      ++path.pc;
  }
}

Site Warp::site_of(const Path& path) const {
  const Site own = program_.ops[path.pc].site;
  return own != 0 ? own : frames_[path.frame].site;
}

// Runs faster the more often it is read, so that a loop that waits a second soon ends.
uint64_t Warp::read_clock() {
  constexpr uint64_t kReadsAtTrueSpeed = 64;
  clock_skew_ += 2 + (++clock_reads_ > kReadsAtTrueSpeed ? 64 + clock_skew_ / 64 : 0);
  return block_.work() + clock_skew_;
}

}  // namespace warplab::sim
