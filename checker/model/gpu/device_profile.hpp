// A GPU's limits, rates and latencies, as `lab calibrate` measures them.
#pragma once

#include <string>

#include "model/gpu/device_spec.hpp"

namespace warplab {

// `_cycles` of a pipe: the time that one warp's instruction holds it, for a whole multiprocessor.
// `constant_cycles`: for each different address of a read.
// `_requests_per_us`: L2 accesses of one sector each, to different lines.
// `atomics_per_us`: on one address.
#define WARPLAB_DEVICE_FIGURES(X) \
  X(clock_mhz)                    \
  X(launch_us)                    \
  X(next_launch_us)               \
  X(blocks_per_us)                \
  X(logic_cycles)                 \
  X(multiply_cycles)              \
  X(float_cycles)                 \
  X(double_cycles)                \
  X(special_cycles)               \
  X(double_conversion_cycles)     \
  X(texture_cycles)               \
  X(constant_cycles)              \
  X(dram_bytes_per_us)            \
  X(l2_load_sectors_per_us)       \
  X(l2_load_requests_per_us)      \
  X(l2_store_sectors_per_us)      \
  X(l2_store_requests_per_us)     \
  X(dram_latency_cycles)          \
  X(l2_latency_cycles)            \
  X(atomics_per_us)

// A profile that lacks one of these gets the H100's.
// `tensor_cycles`: for a product of 16×8×16 halves.
// `call_us`: the host's time to queue a launch. `wait_us`: to notice that the GPU has finished.
// `copy_us`: the fixed cost of a copy between the host and the device.
#define WARPLAB_OPTIONAL_FIGURES(X) \
  X(tensor_cycles)                  \
  X(call_us)                        \
  X(wait_us)                        \
  X(copy_us)                        \
  X(upload_bytes_per_us)            \
  X(download_bytes_per_us) X(pageable_upload_bytes_per_us) X(pageable_download_bytes_per_us)

struct DeviceProfile {
  std::string name;
  DeviceSpec spec;
#define WARPLAB_FIELD(figure) double figure = 0;
  WARPLAB_DEVICE_FIGURES(WARPLAB_FIELD)
  WARPLAB_OPTIONAL_FIGURES(WARPLAB_FIELD)
#undef WARPLAB_FIELD
};

// The built-in profile, from h100.json. It is also the GPU that the simulator stands in for.
const DeviceProfile& h100_profile();

// Throws Error, naming `origin` and the field, if it is not a whole profile of a known format.
DeviceProfile parse_device_profile(const std::string& text, const std::string& origin);
// What `lab calibrate` measured, as a file that parse_device_profile reads.
std::string device_profile_json(const DeviceProfile& device);

}  // namespace warplab
