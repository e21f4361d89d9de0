// One attempt to run a grid.
//
// An attempt is hopeful: it spreads blocks over cores, and keeps no record of reads from memory
// that it has not seen written. Whatever makes either unsound (a finding, a global atomic, a write
// to memory that was read) throws Retry; the attempt is then undone and made again with more
// care. So results and reports are always those of running the blocks in order.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <set>

#include "simulator/checks/findings.hpp"
#include "simulator/checks/ordering.hpp"
#include "simulator/machine/geometry.hpp"
#include "simulator/machine/journal.hpp"
#include "simulator/machine/texture.hpp"

namespace warplab::sim {

class Block;

struct LaunchShape {
  Dim3 grid;
  Dim3 block;
  uint32_t dynamic_shared = 0;
};

// How often an op ran, and for how many lanes in all.
struct Tally {
  uint64_t warps = 0;
  uint64_t lanes = 0;
  uint64_t by_first_warp = 0;

  Tally& operator+=(const Tally& other) {
    warps += other.warps;
    lanes += other.lanes;
    by_first_warp += other.by_first_warp;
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
  std::string what;
};

struct Care {
  bool in_order = false;
  bool watch_all_reads = false;
  std::set<const Region*> watched_reads;
  // For a run that need not be whole: no block starts after this much work, and none may do more
  // than `block_budget`. It must be in order.
  uint64_t budget = ~uint64_t{0};
  uint64_t block_budget = ~uint64_t{0};
};

struct Retry {
  Care more;
};

struct Device {
  static constexpr uint64_t kUsualHeapSize = 8 << 20;

  GlobalMemory memory;
  std::map<uint64_t, Texture> textures;
  uint64_t heap_size = kUsualHeapSize;
  uint64_t heap_used = 0;
  uint64_t patience = 0;       // see environment.hpp
  uint64_t longest_block = 0;  // see hooks.hpp
  int host_threads = 1;
};

class Launch {
 public:
  using Observers = std::vector<std::unique_ptr<Observer>>;

  Launch(Device& device, const Program& program, LaunchShape shape, Region& parameters, Care care);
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
  const Care& care() const { return care_; }
  Journal& journal() { return journal_; }
  Releases& releases() { return releases_; }
  Findings& findings() { return findings_; }
  uint64_t blocks_run() const { return next_; }
  bool parallel() const { return parallel_; }

  // Call before anything whose effect depends on the order of blocks.
  void require_order();
  // Call before anything that the journal cannot undo.
  void require_last_attempt();

  // Null if that line has such a finding already.
  Finding* note_finding(Kind kind, Site site, Site other, uint64_t block, int thread);
  bool still_patient(uint64_t work, uint64_t work_without_progress);
  void print(uint64_t block, const std::string& text);

  std::string describe(const Party& party) const;
  // "line 12", with the file's name if it is not that of `from`.
  std::string describe(Site site, Site from) const;
  std::string describe(const Region& region) const;

  std::string printed() const;
  std::vector<Tally> tallies() const;

 private:
  Block& add_block();
  uint64_t block_at(uint64_t position) const {
    return sample_.empty() ? position : sample_[position];
  }
  void run_in_order(Block* waiting_block, uint64_t count);
  void run_in_parallel(uint64_t count);

  Device& device_;
  const Program& program_;
  LaunchShape shape_;
  Region& parameters_;
  Care care_;
  std::vector<uint64_t> sample_;
  Journal journal_;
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
