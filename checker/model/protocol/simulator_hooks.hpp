// What the simulator offers beyond CUDA's own calls. The runner looks for it by name.
#pragma once

#include <cstdint>

namespace warplab::sim {

// One simulated instruction is about one unit of work.
constexpr uint64_t kUnlimitedWork = ~uint64_t{0};

// How to run only some of a grid's blocks, for a case that is too large to run whole. Each launch
// then reports what its blocks loaded and stored (SampledLaunch in simulator_messages.hpp).
struct Sampling {
  bool enabled = false;
  bool ends_first = false;               // start with the grid's last block and its first
  uint64_t work = kUnlimitedWork;        // no block starts after this much; if unlimited, all run
  uint64_t block_work = kUnlimitedWork;  // the launch is given up if one block does more
  uint64_t largest_transfer = ~uint64_t{0};  // the run is given up if the host moves more bytes
  // If it is not 0, the block this far through the grid is run too, only to find the longest warp.
  double busiest_place = 0;
};

// What the simulator does with each launch.
struct LaunchOptions {
  bool run_debug_build = false;   // first run the -G build, if there is one, and undo that run
  bool count = false;             // report the launch's counters
  uint64_t debug_work_limit = 0;  // the work after which the -G run stops, or 0 for no limit
  uint64_t block_work_limit = 0;  // the work after which a block is stopped, or 0 for no limit
  Sampling sampling;
  bool varies_order = false;  // if blocks signal to each other, run them in an awkward order
  bool timeline = false;      // report when each copy and launch would start and end
  // The counters and the timeline are for copies and grids that are this many times as large.
  double scale = 1;

  bool is_scale_model() const { return scale != 1; }
};

// What it means when a kernel stores a value that was never written.
enum class StoredGarbage : uint8_t {
  MayBePadding,  // a mere copy is allowed, since it may be of a struct's padding
  IsAMistake,    // the allocation holds only numbers, all of which matter
  IsHarmless,    // until it is loaded again and used
  IsIgnored,     // harmless, and not followed further
};

// Rules for one allocation, which differ from CUDA's own.
struct AllocationRules {
  const char* name = "";
  int pitch = 0;
  int writable_row_bytes = 0;  // the rest of each row is padding; 0 makes it read-only
  StoredGarbage stored_garbage = StoredGarbage::MayBePadding;
  bool remember_stores = false;  // for report_last_store, and for a sample's stored ranges
};

// Bytes that runtime calls and the host have moved so far.
struct Transfers {
  uint64_t downloaded = 0;
  uint64_t uploaded = 0;  // by copies, as kernels' arguments, and through managed or pinned memory
  uint64_t copied = 0;    // by all copies, in any direction
  uint64_t filled = 0;

  Transfers since(const Transfers& before) const {
    return {downloaded - before.downloaded, uploaded - before.uploaded, copied - before.copied,
            filled - before.filled};
  }
};

struct Hooks {
  void (*set_launch_options)(LaunchOptions options);
  // A writable allocation counts as unwritten from then on.
  void (*set_allocation_rules)(uint64_t address, AllocationRules rules);
  // Reports the line that last stored to that byte, if any did.
  void (*report_last_store)(uint64_t address);
  Transfers (*transfers)();
  // Fills an allocation with copies of its first `period` bytes, which then share host memory.
  void (*repeat)(uint64_t address, uint64_t period);
  // While this is on, every operation on the device is written to the recording, if there is one.
  void (*set_recording)(bool on);
  // Carries out what another process recorded. See simulator/runtime/recording.hpp.
  void (*replay)(const char* recording, uint64_t size);
  // Marks the start and the end of code that runs again and again. A line in it that keeps
  // allocating, and does not free, gets a warning.
  void (*set_repeated_code)(bool inside);
  // Reports the timeline's entries so far.
  void (*flush_timeline)();
};

constexpr const char* kHooksSymbol = "warplab_simulator_hooks";

}  // namespace warplab::sim
