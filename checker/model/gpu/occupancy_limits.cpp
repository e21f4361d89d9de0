#include "model/gpu/occupancy_limits.hpp"

namespace warplab {
namespace {

using Resource = Occupancy::Limit;

BlockResources resources_of(const LaunchProfile& launch) {
  return {launch.threads_per_block(), launch.registers, launch.shared_bytes};
}

}  // namespace

int blocks_allowed_by(Resource resource, const LaunchProfile& launch, const DeviceSpec& spec) {
  constexpr int64_t kPlenty = 1 << 20;
  DeviceSpec roomy = spec;
  if (resource != Resource::Threads) roomy.threads_per_multiprocessor *= kPlenty;
  if (resource != Resource::Blocks) roomy.blocks_per_multiprocessor *= kPlenty;
  if (resource != Resource::Registers) roomy.registers_per_multiprocessor *= kPlenty;
  if (resource != Resource::SharedMemory) roomy.shared_bytes_per_multiprocessor *= kPlenty;
  return occupancy_of(roomy, resources_of(launch)).blocks;
}

std::optional<int> most_that_fits(Resource resource, int blocks, const LaunchProfile& launch,
                                  const DeviceSpec& spec) {
  constexpr int64_t kFewestRegisters = 24;  // that ptxas can be held to
  if (resource != Resource::Registers && resource != Resource::SharedMemory) return std::nullopt;
  BlockResources block = resources_of(launch);
  int64_t& amount = resource == Resource::Registers ? block.registers : block.shared_bytes;
  for (; amount >= (resource == Resource::Registers ? kFewestRegisters : 0); --amount) {
    if (occupancy_of(spec, block).blocks >= blocks) return static_cast<int>(amount);
  }
  return std::nullopt;
}

}  // namespace warplab
