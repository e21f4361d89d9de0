// How many blocks of a kernel fit on one multiprocessor at once.
#pragma once

#include "model/gpu/device_spec.hpp"

namespace warplab {

struct BlockResources {
  int64_t threads = 0;
  int64_t registers = 0;  // per thread
  int64_t shared_bytes = 0;
};

struct Occupancy {
  enum class Limit : uint8_t { Threads, Blocks, Registers, SharedMemory };

  int blocks = 0;
  Limit limited_by = Limit::Threads;
};

// "shared memory", as in the JSON.
const char* name_of(Occupancy::Limit limit);

Occupancy occupancy_of(const DeviceSpec& spec, const BlockResources& block);

}  // namespace warplab
