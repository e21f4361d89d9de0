// What the runtime answers to calls, right and wrong, and which errors stick.
#include <cstdio>
#include <initializer_list>

#define SHOW(...) std::printf("%s\t%s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))
#define LAUNCH(...) \
  __VA_ARGS__;      \
  std::printf("%s\t%s\n", #__VA_ARGS__, cudaGetErrorName(cudaGetLastError()))
#define VALUE(...) std::printf("%s\t%lld\n", #__VA_ARGS__, static_cast<long long>(__VA_ARGS__))

__constant__ int c_four[4];

__global__ void store(int* out) { *out = 1; }
__global__ void __launch_bounds__(64) bounded() {}
__global__ void nothing() {}

void memory(int* device) {
  int host[64] = {};
  void* other = nullptr;
  size_t pitch = 0;
  SHOW(cudaMalloc(&other, size_t{1} << 40U));
  SHOW(cudaPeekAtLastError());
  SHOW(cudaGetLastError());
  SHOW(cudaGetLastError());
  SHOW(cudaMalloc(&other, 0));
  SHOW(cudaMalloc(nullptr, 4));
  SHOW(cudaFree(nullptr));
  SHOW(cudaFree(host));
  SHOW(cudaFree(device + 1));
  SHOW(cudaFreeHost(device));
  SHOW(cudaMallocPitch(&other, &pitch, 513, 3));
  VALUE(pitch);
  SHOW(cudaMemcpy2D(other, pitch, host, 4, 8, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemset2D(other, 4, 0, 8, 2));
  SHOW(cudaFree(other));
  SHOW(cudaFree(other));
  SHOW(cudaMemcpy(device, host, 256, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device + 1, host, 256, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, device, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(host, device, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(device, device + 1, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, device + 1, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy(host, host + 1, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, host + 1, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(host, device, 4, cudaMemcpyDefault));
  SHOW(cudaMemcpy(nullptr, host, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemset(host, 0, 4));
  SHOW(cudaMemset(device, 0, 257));
  SHOW(cudaMemcpyToSymbol(c_four, host, 16));
  SHOW(cudaMemcpyToSymbol(c_four, host, 20));
  SHOW(cudaMemcpyToSymbol(c_four, host, 4, 16));
  SHOW(cudaMemcpyToSymbol(c_four, host, 4, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpyToSymbol(host, host, 4));
  SHOW(cudaMemcpy(c_four, host, 4, cudaMemcpyHostToDevice));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostGetDevicePointer(&other, host, 0));
  cudaPointerAttributes attributes{};
  for (const int* pointer : {host + 0, device}) {
    SHOW(cudaPointerGetAttributes(&attributes, pointer));
    VALUE(attributes.type);
  }
  cudaGetLastError();
}

void launches() {
  LAUNCH(nothing<<<1, 1025>>>());
  LAUNCH(nothing<<<0, 1>>>());
  LAUNCH(nothing<<<1, 0>>>());
  LAUNCH(nothing<<<dim3(1, 65536), 1>>>());
  LAUNCH(nothing<<<1, dim3(1, 1, 65)>>>());
  LAUNCH(nothing<<<1, 1, 49152>>>());
  LAUNCH(nothing<<<1, 1, 49153>>>());
  LAUNCH(bounded<<<1, 65>>>());
  SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 232449));
  SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 232448));
  LAUNCH(nothing<<<1, 1, 232448>>>());
  int blocks = 0;
  for (const int threads : {1, 96, 1024}) {
    for (const int shared : {0, 10000, 100000}) {
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, nothing, threads, shared);
      VALUE(blocks);
    }
  }
  int grid = 0;
  SHOW(cudaOccupancyMaxPotentialBlockSize(&grid, &blocks, store));
  VALUE(grid * 10000 + blocks);
}

void events_and_textures(int* device) {
  cudaEvent_t event = nullptr;
  float time = 0;
  SHOW(cudaEventCreate(&event));
  SHOW(cudaEventQuery(event));
  SHOW(cudaEventElapsedTime(&time, event, event));
  SHOW(cudaEventRecord(nullptr));
  SHOW(cudaSetDevice(7));
  cudaArray_t array = nullptr;
  const cudaChannelFormatDesc three =
      cudaCreateChannelDesc(8, 8, 8, 0, cudaChannelFormatKindUnsigned);
  SHOW(cudaMallocArray(&array, &three, 4, 4));
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {device, cudaCreateChannelDesc<int>(), 2, 2, 8};
  cudaTextureDesc how{};
  cudaTextureObject_t texture = 0;
  SHOW(cudaCreateTextureObject(&texture, &resource, &how, nullptr));
  resource.res.pitch2D.pitchInBytes = 32;
  SHOW(cudaCreateTextureObject(&texture, &resource, &how, nullptr));
  how.filterMode = cudaFilterModeLinear;
  SHOW(cudaCreateTextureObject(&texture, &resource, &how, nullptr));
  how.readMode = cudaReadModeNormalizedFloat;
  SHOW(cudaCreateTextureObject(&texture, &resource, &how, nullptr));
  resource.res.pitch2D.desc = cudaCreateChannelDesc<float>();
  SHOW(cudaCreateTextureObject(&texture, &resource, &how, nullptr));
  cudaGetLastError();
}

void properties() {
  cudaDeviceProp p{};
  SHOW(cudaGetDeviceProperties(&p, 0));
  VALUE(p.major * 10 + p.minor);
  VALUE(p.multiProcessorCount);
  VALUE(p.sharedMemPerBlock);
  VALUE(p.sharedMemPerBlockOptin);
  VALUE(p.sharedMemPerMultiprocessor);
  VALUE(p.regsPerBlock);
  VALUE(p.l2CacheSize);
  VALUE(p.maxGridSize[0]);
  VALUE(p.texturePitchAlignment);
  VALUE(p.memoryBusWidth);
  VALUE(p.asyncEngineCount);
}

void stickiness(int* device) {
  int count = 0;
  store<<<1, 1>>>(nullptr);
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaGetLastError());
  SHOW(cudaGetLastError());
  SHOW(cudaPeekAtLastError());
  SHOW(cudaMemset(device, 0, 4));
  SHOW(cudaMalloc(&device, 4));
  LAUNCH(nothing<<<1, 1>>>());
  SHOW(cudaGetDeviceCount(&count));
  SHOW(cudaDeviceSynchronize());
}

int main() {
  int* device = nullptr;
  cudaMalloc(&device, 256);
  memory(device);
  launches();
  events_and_textures(device);
  properties();
  stickiness(device);
}
