// A thread block: its warps, shared memory and barriers. One object runs many blocks in turn.
#pragma once

#include <deque>
#include <memory>
#include <unordered_map>

#include "simulator/machine/launch.hpp"
#include "simulator/machine/ordering.hpp"
#include "simulator/machine/warp.hpp"

namespace warplab::sim {

constexpr int kBarriers = 16;

// The low bits of a barrier op's mode. Its inputs are the id, the thread count (0 for all) and
// the predicate.
enum class BarrierKind : uint8_t { Wait, Arrive, Count, All, Any };
constexpr uint32_t kBarrierKindBits = 7;
constexpr uint32_t kBarrierMayDiverge = 8;  // threads may wait at different instructions

class Block {
 public:
  explicit Block(Launch& launch);

  void start(uint64_t index);
  // True once every thread has exited. False if all that are left wait for another block, or if
  // blocks take turns and this one has just passed a barrier.
  bool run();
  bool has_ended_its_turn() const { return has_ended_its_turn_; }

  Launch& launch() const { return launch_; }
  const Program& program() const { return launch_.program(); }
  const LaunchShape& shape() const { return launch_.shape(); }
  uint64_t index() const { return index_; }
  Ordering& ordering() { return ordering_; }
  const Dim3& coordinates() const { return coordinates_; }
  PatternCache& patterns() { return patterns_; }
  // How much more often each op ran than the one before it. A stretch of ops changes only two.
  OpCount* op_count_steps() { return op_count_steps_.data(); }
  const std::vector<Warp>& warps() const { return warps_; }
  uint64_t work() const { return work_; }
  UndoLog::Cursor& undo_log() { return undo_log_; }

  // The array in whose stretch of addresses this one lies, or null.
  Region* shared_array_near(uint64_t address) {
    const uint64_t array = (address >> kSharedStretchBits) - 1;
    return array < shared_arrays_.size() ? &shared_arrays_[array] : nullptr;
  }
  // As GlobalMemory::find, with the kernel's parameters too.
  Region* global_region(uint64_t address, uint64_t bytes);
  uint32_t shared_size() const { return static_cast<uint32_t>(shared_.size()); }
  std::unordered_map<uint32_t, Origin>& shared_origins() { return shared_origins_; }

  template <class... Parameters, class... Arguments>
  void notify(void (Observer::*event)(Parameters...), Arguments&&... arguments) {
    for (const std::unique_ptr<Observer>& observer : observers_) ((*observer).*event)(arguments...);
  }

  void notify_access(Warp& warp, const Access& access) {
    for (Observer* observer : watchers_[access.region.kind == Region::Kind::Shared ? 1 : 0])
      observer->on_access(warp, access);
  }

  // False if the warp need not wait.
  bool arrive(Warp& warp, const Op& op, uint32_t id, uint32_t threads);

  // Counts work towards the limit that ends an endless kernel.
  void add_work(uint64_t amount) { work_ += amount; }
  void spend(Warp& warp, const Op& op, uint64_t amount) {
    work_ += amount;
    if (work_ >= next_progress_check_) check_progress(warp, op);
  }
  void note_progress() { work_at_progress_ = work_; }

  // `describe` fills in the details, and is called only for a line's first finding of that kind.
  template <class Describe>
  void report(const Warp& warp, int lane, FindingKind kind, Site site, Describe describe,
              Site other = 0) {
    LaunchFinding& finding = launch_.note_finding(kind, site, other, index_, warp.thread(lane));
    if (finding.count == 1) describe(finding);
  }

 private:
  struct Barrier {
    uint32_t threads = 0;  // that it waits for; 0 for all
    Mask arrived = 0;      // warps that have gone on
  };

  bool release_plain_barrier();
  void pass_block_barrier();
  bool release_barriers();
  bool release_if_complete(uint32_t id);
  void check_same_barrier(Mask waiting, bool stuck);
  void check_progress(Warp& warp, const Op& op);

  Launch& launch_;
  uint64_t index_ = 0;
  Dim3 coordinates_;
  PatternCache patterns_;
  std::vector<uint8_t> shared_;
  std::vector<uint8_t> shared_written_;
  std::vector<Region> shared_arrays_;
  std::unordered_map<uint32_t, Origin> shared_origins_;  // of garbage that was stored, by byte
  std::array<Region*, 4> recent_regions_{};
  size_t next_recent_ = 0;
  UndoLog::Cursor undo_log_;
  Ordering ordering_;
  std::vector<OpCount> op_count_steps_;
  std::vector<Warp> warps_;
  // A bit for each warp.
  Mask living_ = 0;
  Mask at_barrier_ = 0;
  uint64_t barriers_passed_ = 0;
  std::array<Barrier, kBarriers> barriers_;
  std::vector<std::unique_ptr<Observer>> observers_;
  std::array<std::vector<Observer*>, 2> watchers_;  // of global memory, and of shared memory
  uint64_t work_ = 0;
  uint64_t work_at_progress_ = 0;
  uint64_t next_progress_check_ = 0;
  bool watches_loops_ = false;
  bool has_ended_its_turn_ = false;
};

}  // namespace warplab::sim
