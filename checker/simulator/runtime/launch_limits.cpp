#include "simulator/runtime/launch_limits.hpp"

#include "model/gpu/occupancy.hpp"

namespace warplab::sim {
namespace {

constexpr cudaError_t kBadShape =
    CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;

void check_extent(const Dim3& size, std::array<int64_t, 3> largest, ApiRule if_empty,
                  ApiRule if_too_large) {
  require(size.x > 0 && size.y > 0 && size.z > 0, kBadShape, if_empty, size.x, size.y, size.z);
  require(size.x <= largest[0] && size.y <= largest[1] && size.z <= largest[2], kBadShape,
          if_too_large, size.x, size.y, size.z, largest[0], largest[1], largest[2]);
}

}  // namespace

int dynamic_shared_limit(const DeviceSpec& spec, const Kernel& kernel) {
  return kernel.dynamic_shared_limit.value_or(spec.shared_bytes_per_block -
                                              kernel.program->static_shared_size);
}

int threads_that_registers_allow(const DeviceSpec& spec, const Kernel& kernel) {
  int64_t threads = spec.threads_per_block;
  while (occupancy_of(spec, {threads, kernel.resources.registers}).blocks == 0) threads -= kLanes;
  return static_cast<int>(threads);
}

int resident_blocks(const DeviceSpec& spec, const Kernel& kernel, int64_t threads, size_t shared) {
  if (threads > spec.threads_per_block ||
      shared > static_cast<size_t>(dynamic_shared_limit(spec, kernel)))
    return 0;
  return occupancy_of(spec, {threads, kernel.resources.registers,
                             static_cast<int64_t>(kernel.program->static_shared_size + shared)})
      .blocks;
}

void check_launch(const DeviceSpec& spec, const Kernel& kernel, const LaunchShape& shape,
                  size_t shared) {
  const uint64_t threads = shape.block.count();
  require(threads <= static_cast<uint64_t>(spec.threads_per_block), kBadShape,
          ApiRule::TooManyThreads, threads, spec.threads_per_block);
  check_extent(shape.block, {spec.threads_per_block, spec.threads_per_block, spec.block_depth},
               ApiRule::EmptyBlock, ApiRule::BlockTooLarge);
  check_extent(shape.grid, {spec.grid_width, spec.grid_height, spec.grid_height},
               ApiRule::EmptyGrid, ApiRule::GridTooLarge);
  const uint64_t bound = kernel.program->max_threads;
  require(bound == 0 || threads <= bound, cudaErrorInvalidValue, ApiRule::PastLaunchBounds, threads,
          bound);
  const size_t shared_limit = dynamic_shared_limit(spec, kernel);
  require(shared <= shared_limit, cudaErrorInvalidValue, ApiRule::TooMuchSharedMemory, shared,
          shared_limit);
  const uint64_t allowed = threads_that_registers_allow(spec, kernel);
  require(threads <= allowed, cudaErrorLaunchOutOfResources, ApiRule::TooManyRegisters,
          kernel.resources.registers, allowed, threads);
  const auto room = static_cast<uint64_t>(spec.multiprocessors) *
                    resident_blocks(spec, kernel, static_cast<int64_t>(threads), shared);
  require(shape.cooperative == 0 || shape.grid.count() <= room, cudaErrorCooperativeLaunchTooLarge,
          ApiRule::TooManyCooperativeBlocks, shape.grid.count(), room);
}

}  // namespace warplab::sim
