// Calls and returns. Every routine has registers of its own, so only recursion saves any.

#include "simulator/machine/block.hpp"

namespace warplab::sim {
namespace {

constexpr uint32_t kStackBottom = 256;  // so that a null pointer is in no frame
constexpr uint32_t kStackSize = 512 << 10;
constexpr int kDeepestCall = 4096;

}  // namespace

// Opens a frame, and a path at the routine's first op.
void Warp::enter(const Routine& routine, Mask lanes_entering, int parent) {
  Frame frame{&routine, parent, 0, kStackBottom, 0, program_.kernel_site, lanes_entering};
  if (parent >= 0) {
    const Frame& caller = frames_[parent];
    frame.depth = caller.depth + 1;
    frame.base = caller.base + caller.routine->frame_size;
    frame.call_pc = paths_[current_].pc;
    frame.site = site_of(program_.ops[frame.call_pc]);
  }
  for (int outer = parent; outer >= 0 && frame.saved.empty(); outer = frames_[outer].parent) {
    if (frames_[outer].routine != &routine) continue;
    const auto first = slots_.begin() + routine.slots.offset;
    frame.saved.assign(first, first + routine.slots.size);
  }
  local_.open_frame(routine, frame.base, lanes_entering);
  active_ = lanes_entering;
  for (const Routine::Unset& unset : routine.unset) {
    unset.wide ? broadcast(unset.reg, uint64_t{0}) : broadcast(unset.reg, uint32_t{0});
    garbage_.clear(unset.reg, active_);
    // The optimiser leaves registers unset on purpose, where it can tell that it does not matter.
    if (program_.debug && unset.first_use != 0) garbage_.taint_unset(unset.reg, unset.first_use);
  }

  const auto unused = [](const Frame& other) { return other.lanes == 0; };
  const auto place =
      static_cast<int>(std::find_if(frames_.begin(), frames_.end(), unused) - frames_.begin());
  if (place == static_cast<int>(frames_.size())) frames_.emplace_back();
  frames_[place] = std::move(frame);
  if (parent >= 0) {
    split(lanes_entering, routine.entry, place, Path::State::Ready);
  } else {
    paths_.push_back({lanes_entering, routine.entry, place});
  }
}

const Routine& Warp::callee_at(uint64_t address, const Op& op, int lane) {
  for (size_t i = 1; i < program_.routines.size(); ++i) {
    if (program_.routines[i].address == address) return program_.routines[i];
  }
  block_.report(*this, lane, FindingKind::OutOfBounds, site_of(op), [&](LaunchFinding& finding) {
    finding.details = finding::BadFunctionPointer{address};
  });
  throw Fault{Fault::InvalidPc};
}

// CUDA makes the stack large enough for any calls but recursive ones. How much a call really takes
// is up to ptxas, so this counts the least that it can: the local arrays and a return address.
bool Warp::overflows_stack(const Routine& callee) const {
  constexpr uint64_t kSmallestFrame = 16;
  uint64_t bytes = callee.local_bytes;
  bool recursive = false;
  for (int outer = frame_; outer >= 0; outer = frames_[outer].parent) {
    const bool same = frames_[outer].routine == &callee;
    bytes += frames_[outer].routine->local_bytes + (same ? kSmallestFrame : 0);
    recursive |= same;
  }
  return recursive && !program_.debug && bytes > block_.launch().device().stack_size;
}

void Warp::call(const Op& op) {
  const Call& call = call_of(op);
  const int lane = first_lane(active_);
  const Routine& callee =
      call.routine >= 0 ? program_.routines[call.routine] : callee_at(input(op, 0, lane), op, lane);
  Mask calling = active_;
  if (call.routine < 0) {
    garbage_.check_use(op, op.in[0], active_, GarbageUse::Address);
    for_lanes(active_, [&](int other) {
      if (input(op, 0, other) != callee.address) calling &= ~lane_bit(other);
    });
  }
  const uint32_t caller_base = frame_base();
  const uint32_t base = caller_base + frames_[frame_].routine->frame_size;
  const bool overflows = overflows_stack(callee);
  if (overflows || frames_[frame_].depth >= kDeepestCall || base + callee.frame_size > kStackSize) {
    block_.report(*this, lane, FindingKind::OutOfBounds, site_of(op), [&](LaunchFinding& finding) {
      finding.details =
          finding::StackOverflow{callee.name, frames_[frame_].depth,
                                 overflows ? block_.launch().device().stack_size : kStackSize};
    });
    throw Fault{Fault::IllegalAddress};
  }
  block_.spend(*this, op, 16);

  // Lanes that call another function stay here for their turn.
  if (const Mask later = active_ & ~calling; later != 0) {
    paths_[current_].lanes &= ~later;
    paths_.push_back({later, paths_[current_].pc, frame_});
  }
  enter(callee, calling, frame_);
  for (size_t i = 0; i < std::min(call.arguments.size(), callee.parameters.size()); ++i) {
    const Span to = callee.parameters[i];
    local_.copy(caller_base + call.arguments[i].offset, base + to.offset,
                std::min(to.size, call.arguments[i].size), calling);
  }
}

void Warp::return_to_caller() {
  Frame& frame = frames_[frame_];
  const Routine& routine = *frame.routine;
  const Call& call = call_of(program_.ops[frame.call_pc]);
  for (size_t i = 0; i < std::min(call.results.size(), routine.results.size()); ++i) {
    local_.copy(frame.base + routine.results[i].offset,
                frames_[frame.parent].base + call.results[i].offset,
                std::min(routine.results[i].size, call.results[i].size), active_);
  }
  local_.close_frame(routine, frame.base, active_);
  for (uint32_t i = 0; i < frame.saved.size(); i += routine.wide_slots[i] ? 2 : 1) {
    const Reg reg = routine.slots.offset + i;
    if (routine.wide_slots[i]) {
      write(reg, *reinterpret_cast<const PerLane<uint64_t>*>(&frame.saved[i]));
    } else {
      write(reg, frame.saved[i].words);
    }
    garbage_.clear(reg, active_);
  }
  frame.lanes &= ~active_;
  split(active_, frame.call_pc + 1, frame.parent, Path::State::Ready);
}

}  // namespace warplab::sim
