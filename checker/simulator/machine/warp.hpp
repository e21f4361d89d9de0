// 32 threads, their registers, and the paths that they take through the program.
#pragma once

#include <deque>
#include <vector>

#include "simulator/machine/garbage.hpp"
#include "simulator/machine/lanes.hpp"
#include "simulator/machine/local_memory.hpp"
#include "simulator/machine/loop_watch.hpp"
#include "simulator/machine/tensor_operands.hpp"

namespace warplab::sim {

class Block;

// The operands and results of a shuffle, vote or the like, gathered from the lanes that have met.
struct Exchange {
  Mask lanes;
  PerLane<uint32_t> members;  // the mask that each lane gave
  std::array<PerLane<uint64_t>, 3> in;
  std::array<PerLane<uint64_t>, 2> out;
  PerLane<int> source;  // the lane whose value a shuffle passes on
};

// A cp.async that has read its source and not yet landed.
struct PendingCopy {
  Request request;
  Payload payload;
  uint64_t group;
};

class Warp {
 public:
  enum class Stop : uint8_t {
    Exited,
    AtBarrier,
    Spinning,   // it waits in a loop for another thread
    Preempted,  // it has had its turn
  };

  // Lanes that are at the same place in the same call.
  struct Path {
    enum class State : uint8_t { Ready, Spinning, AtCollective, AtBarrier };

    Mask lanes;
    uint32_t pc;
    int frame;
    State state = State::Ready;
    uint32_t barrier = 0;
    uint64_t last_poll = 0;  // what its last turn of a loop saw
  };

  Warp(Block& block, int index);

  void start();
  Stop run();
  // Lets the lanes that wait at a barrier go on.
  void pass_barrier(uint32_t true_count, uint32_t thread_count);

  // The same for a warp with one path, at a barrier that gives no result.
  void pass_plain_barrier() {
    Path& path = paths_[0];
    std::tie(path.pc, path.state, path.barrier) = std::tuple(path.pc + 1, Path::State::Ready, 0);
  }

  Block& block() const { return block_; }
  int index() const { return index_; }
  int thread(int lane) const { return index_ * kLanes + lane; }
  Mask alive() const { return alive_; }
  const std::vector<Path>& paths() const { return paths_; }

  // For handlers: the lanes that run the op, and their registers.
  Mask active() const { return active_; }
  template <class T>
  T* lanes(Reg reg) {
    return reinterpret_cast<T*>(&slots_[reg]);
  }
  template <class T>
  void write(Reg reg, const PerLane<T>& values) {
    blend(lanes<T>(reg), values, active_);
  }
  template <class T>
  void broadcast(Reg reg, T value) {
    PerLane<T> values;
    values.fill(value);
    write(reg, values);
  }
  uint64_t get(Reg reg, bool wide, int lane) {
    return wide ? lanes<uint64_t>(reg)[lane] : lanes<uint32_t>(reg)[lane];
  }
  void set(Reg reg, bool wide, int lane, uint64_t value) {
    if (wide) {
      lanes<uint64_t>(reg)[lane] = value;
    } else {
      lanes<uint32_t>(reg)[lane] = static_cast<uint32_t>(value);
    }
  }
  uint64_t input(const Op& op, int index, int lane) {
    return get(op.in[index], has_lane(op.wide_ins, index), lane);
  }

  uint32_t frame_base() const { return frames_[frame_].base; }
  const Call& call_of(const Op& op) const { return program_.calls[op.target]; }
  // The op's line or, in a library's function, the line that called it.
  Site site_of(const Op& op) const { return op.site != 0 ? op.site : frames_[frame_].site; }
  Site site_of(const Path& path) const;
  uint64_t read_clock();

  // A loop whose strong reads give the same twice running is waiting for another thread.
  void note_poll(uint64_t address, uint64_t value) {
    poll_ = (poll_ + address) * kHashMultiplier + value + 1;
  }
  void wake_spinners() {
    for (Path& path : paths_) {
      if (path.state == Path::State::Spinning) path.state = Path::State::Ready;
    }
  }
  // Since it started. A loop is known by the index of its last op.
  using LoopTurns = std::vector<std::pair<uint32_t, uint64_t>>;
  uint64_t ops_run() const { return ops_run_; }
  const LoopTurns& loop_turns() const { return loop_turns_; }

  LocalMemory& local() { return local_; }
  GarbageTracker& garbage() { return garbage_; }
  LoopWatch& loop_watch() { return loop_watch_; }
  Exchange& exchange() { return exchange_; }
  TensorOperands& tensor_operands() {
    if (!tensor_operands_) tensor_operands_ = std::make_unique<TensorOperands>();
    return *tensor_operands_;
  }
  std::deque<PendingCopy>& pending_copies() { return pending_copies_; }
  uint64_t& copy_groups() { return copy_groups_; }

 private:
  struct alignas(64) Slot {
    PerLane<uint32_t> words;
  };

  struct Frame {
    const Routine* routine;
    int parent;
    int depth;
    uint32_t base;
    uint32_t call_pc;
    Site site;
    Mask lanes;               // that have yet to return
    std::vector<Slot> saved;  // the registers of an earlier call of the same routine
  };

  // warp.cpp
  void set_special(Reg reg, Special which);
  bool choose_path();
  void run_path();
  Mask guarded_lanes(const Op& op, Mask lanes);
  bool branch(const Op& op, uint32_t pc);
  void leave_path(const Op& op);
  void split(Mask leaving, uint32_t pc, int frame, Path::State state, uint32_t barrier = 0);
  void arrive_at_barrier(const Op& op);

  // warp_calls.cpp
  void enter(const Routine& routine, Mask lanes, int parent);
  void call(const Op& op);
  void return_to_caller();
  bool overflows_stack(const Routine& callee) const;
  const Routine& callee_at(uint64_t address, const Op& op, int lane);

  // warp_collectives.cpp
  bool runs_collective_at_once(const Op& op);
  bool try_collectives();
  void force_collective();
  void run_collective(const Op& kind, Mask meeting);
  Mask named_by(const Path& path, int lane);

  Block& block_;
  const Program& program_;
  int index_;
  std::vector<Slot> slots_;
  Mask alive_ = 0;
  Mask active_ = 0;

  std::vector<Path> paths_;
  size_t current_ = 0;
  uint32_t meeting_pc_ = 0;  // where the next path waits for the current one
  std::vector<Frame> frames_;
  int frame_ = 0;
  int turns_left_ = 0;
  uint64_t ops_run_ = 0;
  LoopTurns loop_turns_;
  uint64_t poll_ = 0;
  uint64_t clock_reads_ = 0;
  uint64_t clock_skew_ = 0;

  LocalMemory local_;
  GarbageTracker garbage_;
  LoopWatch loop_watch_;
  Exchange exchange_{};
  std::unique_ptr<TensorOperands> tensor_operands_;
  std::deque<PendingCopy> pending_copies_;
  uint64_t copy_groups_ = 0;
};

}  // namespace warplab::sim
