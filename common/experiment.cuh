// Helpers for the experiments that `lab experiment` runs. Each experiment prints a table with tabs
// between its columns. On the simulator, the data is smaller and the times are estimates.
#pragma once

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <vector>

#include "cuda_check.hpp"
#include "image.hpp"

inline bool simulated() {
  cudaDeviceProp device{};
  CUDA_CHECK(cudaGetDeviceProperties(&device, 0));
  return std::strstr(device.name, "simulated") != nullptr;
}

// Returns an array in device memory whose element i is make(i).
template <class Make>
auto* device_array(size_t count, Make make) {
  std::vector<decltype(make(0))> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = make(i);
  decltype(values.data()) array = nullptr;
  CUDA_CHECK(cudaMalloc(&array, count * sizeof values[0]));
  CUDA_CHECK(cudaMemcpy(array, values.data(), count * sizeof values[0], cudaMemcpyHostToDevice));
  return array;
}

// Returns a value from 0 to 255 that looks random, but is always the same for the same index.
inline uint8_t noise(size_t index) {
  const uint64_t mixed = (index + 1) * 0x9E3779B97F4A7C15;
  return static_cast<uint8_t>((mixed ^ (mixed >> 31U)) * 0xBF58476D1CE4E5B9 >> 56U);
}

template <class T>
cudaTextureObject_t texture_over(T* pixels, size_t side, cudaTextureAddressMode edge) {
  cudaResourceDesc resource{cudaResourceTypePitch2D};
  resource.res.pitch2D = {pixels, cudaCreateChannelDesc<T>(), side, side, side * sizeof(T)};
  const cudaTextureDesc how{{edge, edge}};
  cudaTextureObject_t texture = 0;
  CUDA_CHECK(cudaCreateTextureObject(&texture, &resource, &how, nullptr));
  return texture;
}

static __global__ void read_through_cache(int4* zeros) {
  int4& own = zeros[blockIdx.x * blockDim.x + threadIdx.x];
  if ((own.x | own.y | own.z | own.w) != 0) own.x = 0;
}

// Prints a tab, and then the median time of `work` in microseconds. The L2 cache is flushed before
// each run.
template <class Work>
void print_time(Work work) {
  constexpr int kFlushBlocks = 40'000;  // 160 MB
  static const bool kSimulated = simulated();
  static int4* const kZeros =
      device_array(kSimulated ? 1 : kFlushBlocks * 256, [](size_t) { return int4{}; });
  cudaEvent_t events[2];
  for (cudaEvent_t& event : events) CUDA_CHECK(cudaEventCreate(&event));
  std::vector<float> milliseconds(kSimulated ? 1 : 21);
  for (float& time : milliseconds) {
    if (!kSimulated) read_through_cache<<<kFlushBlocks, 256>>>(kZeros);
    CUDA_CHECK(cudaEventRecord(events[0]));
    work();
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaEventRecord(events[1]));
    CUDA_CHECK(cudaEventSynchronize(events[1]));
    CUDA_CHECK(cudaEventElapsedTime(&time, events[0], events[1]));
  }
  for (cudaEvent_t event : events) CUDA_CHECK(cudaEventDestroy(event));
  std::sort(milliseconds.begin(), milliseconds.end());
  const float median = 1000 * milliseconds[milliseconds.size() / 2];
  std::printf("\t%.*f", median < 100 ? 1 : 0, median);
}
