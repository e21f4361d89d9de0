// What the simulator offers beyond CUDA's own calls. The runner looks for it by name.
#pragma once

#include <cstdint>

namespace warplab::sim {

// What the simulator does with each launch. One simulated instruction is about one unit of work.
struct LaunchOptions {
  bool run_debug_build = false;   // first run the -G build, if there is one, and undo that run
  bool count = false;             // report the launch's counters
  bool sample = false;            // run a few blocks only, with no checks, just for their counters
  uint64_t debug_work_limit = 0;  // the work after which the -G run stops, or 0 for no limit
  uint64_t block_work_limit = 0;  // the work after which a block is endless, or 0 for no limit
};

// Rules for one allocation, which are stricter than CUDA's own.
struct AllocationRules {
  const char* name = "";
  int pitch = 0;
  int writable_row_bytes = 0;  // the rest of each row is padding; 0 makes it read-only
  // It holds numbers and no structs, so a copy of an unwritten byte into it is never just padding.
  bool holds_only_numbers = false;
  bool remember_stores = false;  // for report_last_store
};

struct Hooks {
  void (*set_launch_options)(LaunchOptions options);
  // A writable allocation counts as unwritten from then on.
  void (*set_allocation_rules)(uint64_t address, AllocationRules rules);
  // Reports the line that last stored to that byte, if any did.
  void (*report_last_store)(uint64_t address);
  // All the bytes that have been copied from the device to the host.
  uint64_t (*downloaded)();
};

constexpr const char* kHooksSymbol = "warplab_simulator_hooks";

}  // namespace warplab::sim
