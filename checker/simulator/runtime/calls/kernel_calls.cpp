// Launches, and questions about kernels.
#include "simulator/runtime/calls/tasks.hpp"
#include "simulator/runtime/execution.hpp"
#include "simulator/runtime/launch_limits.hpp"

using namespace warplab;
using namespace warplab::sim;

namespace {

Kernel& kernel_at(Context& context, const void* function) {
  Kernel* kernel = context.modules.kernel(function);
  require(kernel != nullptr, cudaErrorInvalidDeviceFunction, ApiRule::NotAKernel);
  return *kernel;
}

cudaError_t submit_launch(const LaunchRequest& request, cudaStream_t stream) {
  return call("", [&](Context& context) { context.submit(stream, kernel_task(context, request)); });
}

}  // namespace

Task warplab::sim::kernel_task(Context& context, const LaunchRequest& request) {
  Kernel& kernel = kernel_at(context, request.function);
  const LaunchShape shape{{request.grid.x, request.grid.y, request.grid.z},
                          {request.block.x, request.block.y, request.block.z},
                          static_cast<uint32_t>(request.shared_bytes),
                          request.cooperative ? 1U : 0U};
  check_launch(context.device.spec, kernel, shape, request.shared_bytes);
  std::vector<uint8_t> parameters(kernel.program->parameter_size);
  void** argument = request.arguments;
  for (const Span span : kernel.program->routines[0].parameters)
    std::memcpy(&parameters[span.offset], *argument++, span.size);
  return {Work::Kernel, [&kernel, shape, parameters](Context& later) {
            launch_kernel(later, kernel, shape, parameters);
          }};
}

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                             size_t shared, cudaStream_t stream) {
  return submit_launch({function, grid, block, arguments, shared}, stream);
}

cudaError_t cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block,
                                        void** arguments, size_t shared, cudaStream_t stream) {
  return submit_launch({function, grid, block, arguments, shared, /*cooperative=*/true}, stream);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* function,
                                void** arguments) {
  LaunchRequest request{function, config->gridDim, config->blockDim, arguments,
                        config->dynamicSmemBytes};
  for (unsigned i = 0; i < config->numAttrs; ++i) {
    const cudaLaunchAttribute& attribute = config->attrs[i];
    if (attribute.id == cudaLaunchAttributeCooperative)
      request.cooperative = attribute.val.cooperative != 0;
    if (attribute.id == cudaLaunchAttributeClusterDimension)
      stop_unsupported(Feature::Kind::Clusters);
  }
  return submit_launch(request, config->stream);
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
    result(blocks) = resident_blocks(context.device.spec, kernel, threads, shared);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks,
                                                                   const void* function,
                                                                   int threads, size_t shared,
                                                                   unsigned /*flags*/) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared);
}
