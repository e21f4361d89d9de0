// A GPU's fixed limits. The simulator and the estimate take every limit from here.
#pragma once

#include <cstdint>

namespace warplab {

// The limits that `lab calibrate` measures, and that every device profile has.
#define WARPLAB_MEASURED_LIMITS(X)   \
  X(multiprocessors)                 \
  X(threads_per_multiprocessor)      \
  X(blocks_per_multiprocessor)       \
  X(registers_per_multiprocessor)    \
  X(shared_bytes_per_multiprocessor) \
  X(reserved_shared_bytes)           \
  X(l2_bytes)

// The limits that only the simulator needs. A profile that lacks one gets the H100's.
#define WARPLAB_OTHER_LIMITS(X)    \
  X(compute_capability)            \
  X(memory_bytes)                  \
  X(memory_bus_bits)               \
  X(memory_clock_mhz)              \
  X(constant_bytes)                \
  X(persisting_l2_bytes)           \
  X(access_policy_window_bytes)    \
  X(threads_per_block)             \
  X(block_depth)                   \
  X(grid_width)                    \
  X(grid_height)                   \
  X(shared_bytes_per_block)        \
  X(opt_in_shared_bytes_per_block) \
  X(pitch_bytes)                   \
  X(texture_alignment)             \
  X(texture_pitch_alignment)       \
  X(texture_width)                 \
  X(texture_height)                \
  X(texture_volume_side)           \
  X(texture_layer_side)            \
  X(texture_layers)                \
  X(linear_texture_texels)         \
  X(pitched_texture_height)        \
  X(pitched_texture_pitch)

// Sizes are the largest allowed. `reserved_shared_bytes` is what CUDA keeps of each block's shared
// memory, `grid_height` holds for a grid's depth too, and `compute_capability` is 90 for 9.0.
struct DeviceSpec {
#define WARPLAB_FIELD(limit) int64_t limit = 0;
  WARPLAB_MEASURED_LIMITS(WARPLAB_FIELD)
  WARPLAB_OTHER_LIMITS(WARPLAB_FIELD)
#undef WARPLAB_FIELD
};

}  // namespace warplab
