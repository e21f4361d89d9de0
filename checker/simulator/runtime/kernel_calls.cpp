// Launches, and questions about kernels.
#include "simulator/machine/occupancy.hpp"
#include "simulator/runtime/execution.hpp"

using namespace warplab::sim;

namespace {

constexpr cudaError_t kBadShape =
    CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;

Kernel& kernel_at(Context& context, const void* function) {
  Kernel* kernel = context.modules.kernel(function);
  require(kernel != nullptr, cudaErrorInvalidDeviceFunction, "That is not a __global__ function");
  return *kernel;
}

int dynamic_shared_limit(const Kernel& kernel) {
  return kernel.dynamic_shared_limit.value_or(limits::kSharedPerBlock -
                                              static_cast<int>(kernel.program->static_shared_size));
}

int threads_that_registers_allow(const Kernel& kernel) {
  int threads = limits::kThreadsPerBlock;
  while (occupancy_of({}, threads, kernel.resources.registers, 0).blocks == 0) threads -= kLanes;
  return threads;
}

void check_extent(const char* noun, const Dim3& size, const Dim3& largest) {
  require(
      size.x > 0 && size.y > 0 && size.z > 0, kBadShape,
      "The {} is {}×{}×{}, and no size may be zero. Round the division up: (n + block - 1) / block",
      noun, size.x, size.y, size.z);
  require(
      size.x <= largest.x && size.y <= largest.y && size.z <= largest.z, kBadShape,
      "The {} is {}×{}×{}, and the limits are {}×{}×{}. The grid comes first in <<<grid, block>>>",
      noun, size.x, size.y, size.z, largest.x, largest.y, largest.z);
}

void check_launch(const Kernel& kernel, const LaunchShape& shape, size_t shared) {
  const uint64_t threads = shape.block.count();
  require(threads <= limits::kThreadsPerBlock, kBadShape,
          "The block has {} threads, and the limit is {}. Use more blocks; the grid comes first in "
          "<<<grid, block>>>",
          threads, limits::kThreadsPerBlock);
  check_extent("block", shape.block, limits::kLargestBlock);
  check_extent("grid", shape.grid, limits::kLargestGrid);
  const uint64_t bound = kernel.program->max_threads;
  require(bound == 0 || threads <= bound, cudaErrorInvalidValue,
          "The block has {} threads, and __launch_bounds__ allows {}", threads, bound);
  require(shared <= static_cast<size_t>(dynamic_shared_limit(kernel)), cudaErrorInvalidValue,
          "It asks for {} bytes of dynamic shared memory, and the limit is {}. Use less, or raise "
          "cudaFuncAttributeMaxDynamicSharedMemorySize",
          shared, dynamic_shared_limit(kernel));
  require(threads <= static_cast<uint64_t>(threads_that_registers_allow(kernel)),
          cudaErrorLaunchOutOfResources,
          "At {} registers a thread, a block can have {} threads, not {}. Use a smaller block, or "
          "__launch_bounds__",
          kernel.resources.registers, threads_that_registers_allow(kernel), threads);
}

}  // namespace

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                             size_t shared, cudaStream_t stream) {
  return call("the launch", [&](Context& context) {
    Kernel& kernel = kernel_at(context, function);
    const LaunchShape shape{
        {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, static_cast<uint32_t>(shared)};
    try {
      context.check_stream(stream);
      check_launch(kernel, shape, shared);
    } catch (Refusal& refusal) {
      refusal.kind = "invalid-launch";
      throw;
    }
    std::vector<uint8_t> parameters(kernel.program->parameter_size);
    for (const Span span : kernel.program->routines[0].parameters)
      std::memcpy(&parameters[span.offset], *arguments++, span.size);
    if (context.fault == cudaSuccess) execute(context, kernel, shape, std::move(parameters));
  });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* function,
                                void** arguments) {
  for (unsigned i = 0; i < config->numAttrs; ++i) {
    const cudaLaunchAttributeID id = config->attrs[i].id;
    if (id == cudaLaunchAttributeCooperative) lacks("cooperative groups across a whole grid");
    if (id == cudaLaunchAttributeClusterDimension) lacks("thread block clusters");
  }
  return cudaLaunchKernel(function, config->gridDim, config->blockDim, arguments,
                          config->dynamicSmemBytes, config->stream);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  return call(__func__, [&](Context& context) {
    const Kernel& kernel = kernel_at(context, function);
    cudaFuncAttributes& out = result(attributes) = {};
    out.sharedSizeBytes = kernel.program->static_shared_size;
    out.localSizeBytes = kernel.resources.local_bytes;
    out.numRegs = static_cast<int>(kernel.resources.registers);
    const auto bound = static_cast<int>(kernel.program->max_threads);
    out.maxThreadsPerBlock = bound > 0 ? bound : threads_that_registers_allow(kernel);
    out.ptxVersion = out.binaryVersion = 90;
    out.maxDynamicSharedSizeBytes = dynamic_shared_limit(kernel);
    out.preferredShmemCarveout = cudaSharedmemCarveoutDefault;
  });
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  return call(__func__, [&](Context& context) {
    Kernel& kernel = kernel_at(context, function);
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return;
    const int most =
        limits::kSharedPerBlockOptIn - static_cast<int>(kernel.program->static_shared_size);
    require(value >= 0 && value <= most, cudaErrorInvalidValue,
            "This kernel can have at most {} bytes of dynamic shared memory", most);
    kernel.dynamic_shared_limit = value;
    cudaGetLastError();  // as the real call does, unlike any other
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* function, cudaFuncCache /*preference*/) {
  return call(__func__, [&](Context& context) { kernel_at(context, function); });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* function, cudaSharedMemConfig /*banks*/) {
  return call(__func__, [&](Context& context) { kernel_at(context, function); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function,
                                                          int threads, size_t shared) {
  return call(__func__, [&](Context& context) {
    const Kernel& kernel = kernel_at(context, function);
    require(threads > 0, cudaErrorInvalidValue, "The block size must be above zero");
    const bool fits = threads <= limits::kThreadsPerBlock &&
                      shared <= static_cast<size_t>(dynamic_shared_limit(kernel));
    result(blocks) = fits ? occupancy_of({}, threads, kernel.resources.registers,
                                         kernel.program->static_shared_size + shared)
                                .blocks
                          : 0;
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks,
                                                                   const void* function,
                                                                   int threads, size_t shared,
                                                                   unsigned /*flags*/) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared);
}
