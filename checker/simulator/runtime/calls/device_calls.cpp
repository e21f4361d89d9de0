// Questions about the device, which is one H100, and its settings.
#include "simulator/runtime/context.hpp"

using namespace warplab;
using namespace warplab::sim;

namespace {

// A property, the attribute that gives it too, and its value. A 1 is a feature that it has.
#define WARPLAB_PROPERTIES(X)                                                                  \
  X(maxThreadsPerBlock, MaxThreadsPerBlock, spec.threads_per_block)                            \
  X(maxThreadsDim[0], MaxBlockDimX, spec.threads_per_block)                                    \
  X(maxThreadsDim[1], MaxBlockDimY, spec.threads_per_block)                                    \
  X(maxThreadsDim[2], MaxBlockDimZ, spec.block_depth)                                          \
  X(maxGridSize[0], MaxGridDimX, spec.grid_width)                                              \
  X(maxGridSize[1], MaxGridDimY, spec.grid_height)                                             \
  X(maxGridSize[2], MaxGridDimZ, spec.grid_height)                                             \
  X(sharedMemPerBlock, MaxSharedMemoryPerBlock, spec.shared_bytes_per_block)                   \
  X(sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin, spec.opt_in_shared_bytes_per_block)  \
  X(sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor,                              \
    spec.shared_bytes_per_multiprocessor)                                                      \
  X(reservedSharedMemPerBlock, ReservedSharedMemoryPerBlock, spec.reserved_shared_bytes)       \
  X(regsPerBlock, MaxRegistersPerBlock, spec.registers_per_multiprocessor)                     \
  X(regsPerMultiprocessor, MaxRegistersPerMultiprocessor, spec.registers_per_multiprocessor)   \
  X(multiProcessorCount, MultiProcessorCount, spec.multiprocessors)                            \
  X(maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor, spec.threads_per_multiprocessor) \
  X(maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor, spec.blocks_per_multiprocessor)    \
  X(l2CacheSize, L2CacheSize, spec.l2_bytes)                                                   \
  X(persistingL2CacheMaxSize, MaxPersistingL2CacheSize, spec.persisting_l2_bytes)              \
  X(accessPolicyMaxWindowSize, MaxAccessPolicyWindowSize, spec.access_policy_window_bytes)     \
  X(totalConstMem, TotalConstantMemory, spec.constant_bytes)                                   \
  X(warpSize, WarpSize, kLanes)                                                                \
  X(memPitch, MaxPitch, spec.pitch_bytes)                                                      \
  X(major, ComputeCapabilityMajor, spec.compute_capability / 10)                               \
  X(minor, ComputeCapabilityMinor, spec.compute_capability % 10)                               \
  X(memoryBusWidth, GlobalMemoryBusWidth, spec.memory_bus_bits)                                \
  X(textureAlignment, TextureAlignment, spec.texture_alignment)                                \
  X(texturePitchAlignment, TexturePitchAlignment, spec.texture_pitch_alignment)                \
  X(surfaceAlignment, SurfaceAlignment, spec.texture_alignment)                                \
  X(maxTexture1D, MaxTexture1DWidth, spec.texture_width)                                       \
  X(maxTexture2D[0], MaxTexture2DWidth, spec.texture_width)                                    \
  X(maxTexture2D[1], MaxTexture2DHeight, spec.texture_height)                                  \
  X(maxTexture2DLinear[0], MaxTexture2DLinearWidth, spec.texture_width)                        \
  X(maxTexture2DLinear[1], MaxTexture2DLinearHeight, spec.pitched_texture_height)              \
  X(maxTexture2DLinear[2], MaxTexture2DLinearPitch, spec.pitched_texture_pitch)                \
  X(maxTexture3D[0], MaxTexture3DWidth, spec.texture_volume_side)                              \
  X(maxTexture3D[1], MaxTexture3DHeight, spec.texture_volume_side)                             \
  X(maxTexture3D[2], MaxTexture3DDepth, spec.texture_volume_side)                              \
  X(maxTexture1DLayered[0], MaxTexture1DLayeredWidth, spec.texture_layer_side)                 \
  X(maxTexture1DLayered[1], MaxTexture1DLayeredLayers, spec.texture_layers)                    \
  X(maxTexture2DLayered[0], MaxTexture2DLayeredWidth, spec.texture_layer_side)                 \
  X(maxTexture2DLayered[1], MaxTexture2DLayeredHeight, spec.texture_layer_side)                \
  X(maxTexture2DLayered[2], MaxTexture2DLayeredLayers, spec.texture_layers)                    \
  X(asyncEngineCount, AsyncEngineCount, 3)                                                     \
  X(canMapHostMemory, CanMapHostMemory, 1)                                                     \
  X(concurrentKernels, ConcurrentKernels, 1)                                                   \
  X(ECCEnabled, EccEnabled, 1)                                                                 \
  X(unifiedAddressing, UnifiedAddressing, 1)                                                   \
  X(managedMemory, ManagedMemory, 1)                                                           \
  X(concurrentManagedAccess, ConcurrentManagedAccess, 1)                                       \
  X(streamPrioritiesSupported, StreamPrioritiesSupported, 1)                                   \
  X(globalL1CacheSupported, GlobalL1CacheSupported, 1)                                         \
  X(localL1CacheSupported, LocalL1CacheSupported, 1)                                           \
  X(computePreemptionSupported, ComputePreemptionSupported, 1)                                 \
  X(canUseHostPointerForRegisteredMem, CanUseHostPointerForRegisteredMem, 1)                   \
  X(hostRegisterSupported, HostRegisterSupported, 1)                                           \
  X(memoryPoolsSupported, MemoryPoolsSupported, 1)                                             \
  X(cooperativeLaunch, CooperativeLaunch, 1)

// CUDA 13 has these only as attributes.
#define WARPLAB_OLD_PROPERTIES(X)                                            \
  X(clockRate, ClockRate, static_cast<int>(h100_profile().clock_mhz * 1000)) \
  X(memoryClockRate, MemoryClockRate, spec.memory_clock_mhz * 1000)          \
  X(deviceOverlap, GpuOverlap, 1)                                            \
  X(maxTexture1DLinear, MaxTexture1DLinearWidth, spec.linear_texture_texels) \
  X(singleToDoublePrecisionPerfRatio, SingleToDoublePrecisionPerfRatio, 2)

void check_device(int device) {
  require(device == 0, cudaErrorInvalidDevice, ApiRule::UnknownDevice);
}

cudaError_t accepted(const char* name) {
  return call(name, [](Context& /*context*/) {});
}

template <class T>
cudaError_t answer(const char* name, T* where, T value) {
  return call_despite_faults(name, [&](Context& /*context*/) { result(where) = value; });
}

}  // namespace

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return call_despite_faults(__func__, [&](Context& context) {
    check_device(device);
    const DeviceSpec& spec = context.device.spec;
    cudaDeviceProp& out = result(properties) = {};
    std::string_view("NVIDIA H100 (simulated)").copy(out.name, sizeof out.name - 1);
    out.totalGlobalMem = spec.memory_bytes;
#define WARPLAB_SET(field, attribute, value) out.field = value;
    WARPLAB_PROPERTIES(WARPLAB_SET)
#if CUDART_VERSION < 13000
    WARPLAB_OLD_PROPERTIES(WARPLAB_SET)
#endif
  });
}

// The others name features that the simulated device lacks, or places on a bus.
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return call_despite_faults(__func__, [&](Context& context) {
    const DeviceSpec& spec = context.device.spec;
#define WARPLAB_ENTRY(field, attribute, value) {cudaDevAttr##attribute, value},
    const std::map<cudaDeviceAttr, int64_t> known{WARPLAB_PROPERTIES(WARPLAB_ENTRY)
                                                      WARPLAB_OLD_PROPERTIES(WARPLAB_ENTRY)};
    check_device(device);
    require(attribute > 0 && attribute < cudaDevAttrMax, cudaErrorInvalidValue,
            ApiRule::UnknownAttribute);
    result(value) = known.count(attribute) > 0 ? static_cast<int>(known.at(attribute)) : 0;
  });
}

cudaError_t cudaGetDeviceCount(int* count) { return answer(__func__, count, 1); }
cudaError_t cudaGetDevice(int* device) { return answer(__func__, device, 0); }
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* /*wanted*/) {
  return answer(__func__, device, 0);
}
cudaError_t cudaDriverGetVersion(int* version) { return answer(__func__, version, CUDART_VERSION); }
cudaError_t cudaRuntimeGetVersion(int* version) {
  return answer(__func__, version, CUDART_VERSION);
}
cudaError_t cudaDeviceCanAccessPeer(int* can, int /*device*/, int /*peer*/) {
  return answer(__func__, can, 0);
}
cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
  return answer(__func__, preference, cudaFuncCachePreferNone);
}
cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks) {
  return answer(__func__, banks, cudaSharedMemBankSizeFourByte);
}
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache /*preference*/) { return accepted(__func__); }
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig /*banks*/) {
  return accepted(__func__);
}
cudaError_t cudaCtxResetPersistingL2Cache() { return accepted(__func__); }
extern "C" cudaError_t cudaProfilerStart() { return accepted(__func__); }
extern "C" cudaError_t cudaProfilerStop() { return accepted(__func__); }

cudaError_t cudaSetDevice(int device) {
  return call_despite_faults(__func__, [&](Context& /*context*/) { check_device(device); });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return call(__func__, [&](Context& context) { context.flags = flags | cudaDeviceMapHost; });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return call(__func__, [&](Context& context) { result(flags) = context.flags; });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return call(__func__, [&](Context& context) { context.set_limit(limit, value); });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return call(__func__, [&](Context& context) {
    context.limits.insert({{cudaLimitStackSize, context.device.stack_size},
                           {cudaLimitPrintfFifoSize, 8650752},
                           {cudaLimitMallocHeapSize, context.device.heap_size}});
    result(value) = context.limits[limit];
  });
}

cudaError_t cudaDeviceReset() {
  return call_despite_faults(__func__, [](Context& context) { context.reset(); });
}
