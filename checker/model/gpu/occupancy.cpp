#include "model/gpu/occupancy.hpp"

#include <algorithm>
#include <array>

namespace warplab {

const char* name_of(Occupancy::Limit limit) {
  constexpr std::array kNames{"threads", "blocks", "registers", "shared memory"};
  return kNames.at(static_cast<size_t>(limit));
}

Occupancy occupancy_of(const DeviceSpec& spec, const BlockResources& block) {
  using Resource = Occupancy::Limit;
  constexpr int64_t kWarpSize = 32;
  constexpr int64_t kPartitions = 4;  // each scheduler has a quarter of the registers
  // Registers and shared memory are handed out in whole units.
  const auto in_units = [](int64_t amount, int64_t unit) {
    return (std::max<int64_t>(amount, 1) + unit - 1) / unit * unit;
  };
  const int64_t warps = in_units(block.threads, kWarpSize) / kWarpSize;
  const int64_t warp_registers = in_units(block.registers, 8) * kWarpSize;
  const int64_t shared_bytes = in_units(block.shared_bytes + spec.reserved_shared_bytes, 128);
  const int64_t warps_with_registers =
      spec.registers_per_multiprocessor / kPartitions / warp_registers * kPartitions;

  const auto fit = [](int64_t blocks, Resource limit) {
    return Occupancy{static_cast<int>(blocks), limit};
  };
  return std::min(
      {fit(spec.threads_per_multiprocessor / kWarpSize / warps, Resource::Threads),
       fit(spec.blocks_per_multiprocessor, Resource::Blocks),
       fit(warps_with_registers / warps, Resource::Registers),
       fit(spec.shared_bytes_per_multiprocessor / shared_bytes, Resource::SharedMemory)},
      [](const Occupancy& a, const Occupancy& b) { return a.blocks < b.blocks; });
}

}  // namespace warplab
