// Launches, and questions about kernels.
#include "model/gpu/occupancy.hpp"
#include "simulator/runtime/execution.hpp"

using namespace warplab;
using namespace warplab::sim;

namespace {

constexpr cudaError_t kBadShape =
    CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;

Kernel& kernel_at(Context& context, const void* function) {
  Kernel* kernel = context.modules.kernel(function);
  require(kernel != nullptr, cudaErrorInvalidDeviceFunction, ApiRule::NotAKernel);
  return *kernel;
}

int dynamic_shared_limit(const DeviceSpec& spec, const Kernel& kernel) {
  return kernel.dynamic_shared_limit.value_or(spec.shared_bytes_per_block -
                                              kernel.program->static_shared_size);
}

int threads_that_registers_allow(const DeviceSpec& spec, const Kernel& kernel) {
  int64_t threads = spec.threads_per_block;
  while (occupancy_of(spec, {threads, kernel.resources.registers}).blocks == 0) threads -= kLanes;
  return static_cast<int>(threads);
}

void check_extent(const Dim3& size, std::array<int64_t, 3> largest, ApiRule if_empty,
                  ApiRule if_too_large) {
  require(size.x > 0 && size.y > 0 && size.z > 0, kBadShape, if_empty, size.x, size.y, size.z);
  require(size.x <= largest[0] && size.y <= largest[1] && size.z <= largest[2], kBadShape,
          if_too_large, size.x, size.y, size.z, largest[0], largest[1], largest[2]);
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
}

}  // namespace

void warplab::sim::launch_kernel(Context& context, Kernel& kernel, const LaunchShape& shape,
                                 size_t shared_bytes, std::vector<uint8_t> parameters) {
  check_launch(context.device.spec, kernel, shape, shared_bytes);
  if (context.fault != cudaSuccess) return;
  const HostMemory::DeviceAccess access(context);
  context.transfers.uploaded += parameters.size();
  context.recorder.launch(kernel.name, shape, parameters);
  execute(context, kernel, shape, std::move(parameters));
}

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                             size_t shared, cudaStream_t stream) {
  return call("", [&](Context& context) {
    Kernel& kernel = kernel_at(context, function);
    const LaunchShape shape{
        {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, static_cast<uint32_t>(shared)};
    context.check_stream(stream);
    std::vector<uint8_t> parameters(kernel.program->parameter_size);
    for (const Span span : kernel.program->routines[0].parameters)
      std::memcpy(&parameters[span.offset], *arguments++, span.size);
    launch_kernel(context, kernel, shape, shared, std::move(parameters));
  });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* function,
                                void** arguments) {
  for (unsigned i = 0; i < config->numAttrs; ++i) {
    const cudaLaunchAttributeID id = config->attrs[i].id;
    if (id == cudaLaunchAttributeCooperative) stop_unsupported(Feature::Kind::GridSync);
    if (id == cudaLaunchAttributeClusterDimension) stop_unsupported(Feature::Kind::Clusters);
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
    out.maxThreadsPerBlock =
        bound > 0 ? bound : threads_that_registers_allow(context.device.spec, kernel);
    out.ptxVersion = out.binaryVersion = static_cast<int>(context.device.spec.compute_capability);
    out.maxDynamicSharedSizeBytes = dynamic_shared_limit(context.device.spec, kernel);
    out.preferredShmemCarveout = cudaSharedmemCarveoutDefault;
  });
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  return call(__func__, [&](Context& context) {
    Kernel& kernel = kernel_at(context, function);
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return;
    const int64_t most =
        context.device.spec.opt_in_shared_bytes_per_block - kernel.program->static_shared_size;
    require(value >= 0 && value <= most, cudaErrorInvalidValue, ApiRule::SharedMemoryAttribute,
            most);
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
    require(threads > 0, cudaErrorInvalidValue, ApiRule::EmptyBlockSize);
    const bool fits =
        threads <= context.device.spec.threads_per_block &&
        shared <= static_cast<size_t>(dynamic_shared_limit(context.device.spec, kernel));
    const BlockResources block{threads, kernel.resources.registers,
                               static_cast<int64_t>(kernel.program->static_shared_size + shared)};
    result(blocks) = fits ? occupancy_of(context.device.spec, block).blocks : 0;
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks,
                                                                   const void* function,
                                                                   int threads, size_t shared,
                                                                   unsigned /*flags*/) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared);
}
