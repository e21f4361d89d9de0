// Questions about the device, which is one H100, and its settings.
#include "simulator/runtime/context.hpp"

using namespace warplab::sim;

namespace {

// A property, the attribute that gives it too, and its value.
#define WARPLAB_PROPERTIES(X)                                                                    \
  X(maxThreadsPerBlock, MaxThreadsPerBlock, limits::kThreadsPerBlock)                            \
  X(maxThreadsDim[0], MaxBlockDimX, limits::kLargestBlock.x)                                     \
  X(maxThreadsDim[1], MaxBlockDimY, limits::kLargestBlock.y)                                     \
  X(maxThreadsDim[2], MaxBlockDimZ, limits::kLargestBlock.z)                                     \
  X(maxGridSize[0], MaxGridDimX, limits::kLargestGrid.x)                                         \
  X(maxGridSize[1], MaxGridDimY, limits::kLargestGrid.y)                                         \
  X(maxGridSize[2], MaxGridDimZ, limits::kLargestGrid.z)                                         \
  X(sharedMemPerBlock, MaxSharedMemoryPerBlock, limits::kSharedPerBlock)                         \
  X(sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin, limits::kSharedPerBlockOptIn)          \
  X(sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor,                                \
    limits::kSharedPerMultiprocessor)                                                            \
  X(reservedSharedMemPerBlock, ReservedSharedMemoryPerBlock, kReservedSharedSize)                \
  X(regsPerBlock, MaxRegistersPerBlock, limits::kRegistersPerMultiprocessor)                     \
  X(regsPerMultiprocessor, MaxRegistersPerMultiprocessor, limits::kRegistersPerMultiprocessor)   \
  X(multiProcessorCount, MultiProcessorCount, limits::kMultiprocessors)                          \
  X(maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor, limits::kThreadsPerMultiprocessor) \
  X(maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor, limits::kBlocksPerMultiprocessor)    \
  X(l2CacheSize, L2CacheSize, limits::kL2Size)                                                   \
  X(persistingL2CacheMaxSize, MaxPersistingL2CacheSize, 32768000)                                \
  X(accessPolicyMaxWindowSize, MaxAccessPolicyWindowSize, 134217728)                             \
  X(totalConstMem, TotalConstantMemory, 65536)                                                   \
  X(warpSize, WarpSize, kLanes)                                                                  \
  X(memPitch, MaxPitch, 2147483647)                                                              \
  X(major, ComputeCapabilityMajor, 9)                                                            \
  X(minor, ComputeCapabilityMinor, 0)                                                            \
  X(memoryBusWidth, GlobalMemoryBusWidth, 5120)                                                  \
  X(textureAlignment, TextureAlignment, 512)                                                     \
  X(texturePitchAlignment, TexturePitchAlignment, 32)                                            \
  X(surfaceAlignment, SurfaceAlignment, 512)                                                     \
  X(maxTexture1D, MaxTexture1DWidth, 131072)                                                     \
  X(maxTexture2D[0], MaxTexture2DWidth, 131072)                                                  \
  X(maxTexture2D[1], MaxTexture2DHeight, 65536)                                                  \
  X(maxTexture2DLinear[0], MaxTexture2DLinearWidth, 131072)                                      \
  X(maxTexture2DLinear[1], MaxTexture2DLinearHeight, 65000)                                      \
  X(maxTexture2DLinear[2], MaxTexture2DLinearPitch, 2097120)                                     \
  X(maxTexture3D[0], MaxTexture3DWidth, 16384)                                                   \
  X(maxTexture3D[1], MaxTexture3DHeight, 16384)                                                  \
  X(maxTexture3D[2], MaxTexture3DDepth, 16384)                                                   \
  X(maxTexture1DLayered[0], MaxTexture1DLayeredWidth, 32768)                                     \
  X(maxTexture1DLayered[1], MaxTexture1DLayeredLayers, 2048)                                     \
  X(maxTexture2DLayered[0], MaxTexture2DLayeredWidth, 32768)                                     \
  X(maxTexture2DLayered[1], MaxTexture2DLayeredHeight, 32768)                                    \
  X(maxTexture2DLayered[2], MaxTexture2DLayeredLayers, 2048)                                     \
  X(asyncEngineCount, AsyncEngineCount, 3)                                                       \
  X(canMapHostMemory, CanMapHostMemory, 1)                                                       \
  X(concurrentKernels, ConcurrentKernels, 1)                                                     \
  X(ECCEnabled, EccEnabled, 1)                                                                   \
  X(unifiedAddressing, UnifiedAddressing, 1)                                                     \
  X(managedMemory, ManagedMemory, 1)                                                             \
  X(concurrentManagedAccess, ConcurrentManagedAccess, 1)                                         \
  X(streamPrioritiesSupported, StreamPrioritiesSupported, 1)                                     \
  X(globalL1CacheSupported, GlobalL1CacheSupported, 1)                                           \
  X(localL1CacheSupported, LocalL1CacheSupported, 1)                                             \
  X(computePreemptionSupported, ComputePreemptionSupported, 1)                                   \
  X(canUseHostPointerForRegisteredMem, CanUseHostPointerForRegisteredMem, 1)                     \
  X(hostRegisterSupported, HostRegisterSupported, 1)                                             \
  X(memoryPoolsSupported, MemoryPoolsSupported, 1)                                               \
  X(cooperativeLaunch, CooperativeLaunch, 1)

// CUDA 13 has these only as attributes.
#define WARPLAB_OLD_PROPERTIES(X)                           \
  X(clockRate, ClockRate, 1980000)                          \
  X(memoryClockRate, MemoryClockRate, 2619000)              \
  X(deviceOverlap, GpuOverlap, 1)                           \
  X(maxTexture1DLinear, MaxTexture1DLinearWidth, 268435456) \
  X(singleToDoublePrecisionPerfRatio, SingleToDoublePrecisionPerfRatio, 2)

void check_device(int device) {
  require(device == 0, cudaErrorInvalidDevice, "There is one device, and its number is 0");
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
  return call_despite_faults(__func__, [&](Context& /*context*/) {
    check_device(device);
    cudaDeviceProp& out = result(properties) = {};
    std::string_view("NVIDIA H100 (simulated)").copy(out.name, sizeof out.name - 1);
    out.totalGlobalMem = limits::kMemorySize;
#define WARPLAB_SET(field, attribute, value) out.field = value;
    WARPLAB_PROPERTIES(WARPLAB_SET)
#if CUDART_VERSION < 13000
    WARPLAB_OLD_PROPERTIES(WARPLAB_SET)
#endif
  });
}

// The others name features that the simulated device lacks, or places on a bus.
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return call_despite_faults(__func__, [&](Context& /*context*/) {
#define WARPLAB_ENTRY(field, attribute, value) {cudaDevAttr##attribute, value},
    const std::map<cudaDeviceAttr, int> known{WARPLAB_PROPERTIES(WARPLAB_ENTRY)
                                                  WARPLAB_OLD_PROPERTIES(WARPLAB_ENTRY)};
    check_device(device);
    require(attribute > 0 && attribute < cudaDevAttrMax, cudaErrorInvalidValue,
            "There is no such attribute");
    result(value) = known.count(attribute) > 0 ? known.at(attribute) : 0;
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
  return call(__func__, [&](Context& context) {
    context.limits[limit] = value;
    if (limit == cudaLimitMallocHeapSize) context.device.heap_size = value;
  });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return call(__func__, [&](Context& context) {
    context.limits.insert({{cudaLimitStackSize, 1024},
                           {cudaLimitPrintfFifoSize, 8650752},
                           {cudaLimitMallocHeapSize, context.device.heap_size}});
    result(value) = context.limits[limit];
  });
}

cudaError_t cudaDeviceReset() {
  return call_despite_faults(__func__, [](Context& context) { context.reset(); });
}
