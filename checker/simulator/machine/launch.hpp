// One attempt to run a grid.
//
// An attempt is optimistic: it spreads blocks over cores, and keeps no record of reads from memory
// that it has not seen written. Whatever makes either unsound (a finding, a global atomic, a write
// to memory that was read) throws Retry. The attempt is then undone, and made again with safer
// options. So results and reports are always those of running the blocks in order.
#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <set>

#include "model/gpu/device_spec.hpp"
#include "simulator/machine/findings.hpp"
#include "simulator/machine/geometry.hpp"
#include "simulator/machine/ordering.hpp"
#include "simulator/machine/texture.hpp"
#include "simulator/machine/undo_log.hpp"

namespace warplab::sim {

class Block;

struct LaunchShape {
  Dim3 grid;
  Dim3 block;
  uint32_t dynamic_shared = 0;
  uint32_t cooperative = 0;  // 1 if all blocks are resident, and may wait for each other
};

// How often an op ran, and for how many lanes in all.
struct OpCount {
  uint64_t warps = 0;
  uint64_t lanes = 0;
  uint64_t by_first_warp = 0;

  OpCount& operator+=(const OpCount& other) {
    warps += other.warps;
    lanes += other.lanes;
    by_first_warp += other.by_first_warp;
    return *this;
  }
  OpCount& operator-=(const OpCount& other) {
    warps -= other.warps;
    lanes -= other.lanes;
    by_first_warp -= other.by_first_warp;
    return *this;
  }
};

// Ends the launch, as it would on a GPU.
struct Fault {
  enum Cause : uint8_t {
    IllegalAddress,
    Misaligned,
    InvalidPc,
    Assert,
    Trap,
    Endless,
    OverBudget,
    Unsupported
  };

  Cause cause;
  Site site = 0;
  Feature feature;          // for Unsupported
  std::string assert_text;  // for Assert: what CUDA prints
};

struct AttemptOptions {
  bool in_order = false;
  // The blocks start from the last, and those that wait for others take turns between barriers.
  bool awkward_order = false;
  bool watch_all_reads = false;
  std::set<const Region*> watched_reads;
  // No block starts after this much work in all, and none may do more than `block_budget`.
  uint64_t budget = ~uint64_t{0};
  uint64_t block_budget = ~uint64_t{0};

  // For a run that need not be whole.
  static AttemptOptions with_budget(uint64_t all_blocks, uint64_t one_block) {
    AttemptOptions options;
    options.in_order = true;
    options.budget = all_blocks;
    options.block_budget = one_block;
    return options;
  }
};

struct Retry {
  enum class Reason : uint8_t {
    NeedsOrder,
    CannotBeUndone,  // so the next attempt must be one that never needs a retry
    WriteAfterUnwatchedRead,
  };
  Reason reason;
  const Region* region = nullptr;  // that was written
};

class Launch;

struct Device {
  static constexpr uint64_t kUsualHeapSize = 8 << 20;
  static constexpr uint64_t kUsualStackSize = 1024;

  explicit Device(const DeviceSpec& limits) : spec(limits), memory(limits.memory_bytes) {}

  const DeviceSpec& spec;
  GlobalMemory memory;
  std::map<uint64_t, Texture> textures;
  uint64_t heap_size = kUsualHeapSize;
  uint64_t heap_used = 0;
  uint64_t stack_size = kUsualStackSize;  // per thread
  uint64_t stall_limit = 0;               // see simulator_environment.hpp
  uint64_t block_work_limit = 0;          // see simulator_hooks.hpp
  int host_threads = 1;
  uint64_t grid_barrier = 0;  // the address of what grid.sync() counts in, once it is needed
  // Called now and then during a launch, from any host thread, with the blocks that have started.
  std::function<void(const Launch&, uint64_t blocks)> on_progress;
};

class Launch {
 public:
  using Observers = std::vector<std::unique_ptr<Observer>>;

  Launch(Device& device, const Program& program, LaunchShape shape, Region& parameters,
         AttemptOptions options);
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;
  ~Launch();

  // Runs those blocks, or all if there are none. Throws Retry or Fault.
  void run(const std::vector<uint64_t>& sample);

  std::function<Observers(Block&)> make_observers;

  Device& device() { return device_; }
  GlobalMemory& memory() { return device_.memory; }
  const Program& program() const { return program_; }
  const LaunchShape& shape() const { return shape_; }
  Region& parameters() { return parameters_; }
  const AttemptOptions& options() const { return options_; }
  UndoLog& undo_log() { return undo_log_; }
  Releases& releases() { return releases_; }
  Findings& findings() { return findings_; }
  const Findings& findings() const { return findings_; }
  uint64_t blocks_run() const { return next_; }
  bool is_sample() const { return !sample_.empty(); }
  bool parallel() const { return parallel_; }
  bool blocks_take_turns() const { return options_.awkward_order && program_.waits_for_blocks; }

  // Call before anything whose effect depends on the order of blocks.
  void require_order();
  // Call before anything that the undo log cannot undo.
  void require_last_attempt();

  // The finding's count is 1 if it is the first of its kind at those lines.
  LaunchFinding& note_finding(FindingKind kind, Site site, Site other, uint64_t block, int thread);
  // Throws if another host thread has ended the attempt.
  void stop_if_abandoned() const;
  // These two take the work of one block.
  bool is_past_work_limit(uint64_t work) const;
  double share_of_stall_limit(uint64_t work_without_progress) const;
  void print(uint64_t block, const std::string& text);

  ThreadLocation location_of(const ThreadAtSite& thread) const;

  std::string printed() const;
  std::vector<OpCount> op_counts() const;

 private:
  uint64_t limit_divisor() const;
  Block& add_block();
  uint64_t block_at(uint64_t position) const {
    if (options_.awkward_order) return shape_.grid.count() - 1 - position;
    return sample_.empty() ? position : sample_[position];
  }
  void start(Block& block, uint64_t position);
  size_t blocks_to_start(const std::list<Block*>& waiting, bool is_first_round) const;
  void run_in_order(Block* waiting_block, uint64_t count);
  void run_in_parallel(uint64_t count);

  Device& device_;
  const Program& program_;
  LaunchShape shape_;
  Region& parameters_;
  AttemptOptions options_;
  std::vector<uint64_t> sample_;
  UndoLog undo_log_;
  Releases releases_;
  Findings findings_;
  std::vector<std::unique_ptr<Block>> blocks_;
  uint64_t next_ = 0;
  uint64_t spent_ = 0;
  uint64_t waiting_blocks_ = 0;
  bool parallel_ = false;
  std::atomic<bool> abandoned_{false};
  std::mutex print_mutex_;
  std::map<uint64_t, std::string> printed_;
};

}  // namespace warplab::sim
