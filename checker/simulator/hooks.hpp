// What the stand-in runtime offers beyond CUDA's own calls. The runner looks for it by name.
#pragma once

#include <cstdint>

namespace warplab::sim {

// What is done with each launch.
struct Effort {
  bool rehearse = true;  // from the -G build, if there is one
  bool count = false;
  bool sample = false;  // run a few blocks only, with no checks: good for counters and nothing else
  uint64_t rehearsal_budget = 0;  // the work after which a rehearsal stops; 0 for none
  uint64_t longest_block = 0;     // the work after which any block is called endless; 0 for none
};

struct Hooks {
  void (*set_effort)(Effort effort);
  // Gives an allocation its name and its contract: the bytes of each row that may be written.
  // If there are any, it counts as unwritten from then on.
  void (*describe)(uint64_t address, const char* name, int pitch, int writable_bytes);
  // Reports the line that last stored to that byte, if any did.
  void (*report_last_store)(uint64_t address);
  // All the bytes that have been copied from the device to the host.
  uint64_t (*downloaded)();
};

constexpr const char* kHooksSymbol = "warplab_simulator_hooks";

}  // namespace warplab::sim
