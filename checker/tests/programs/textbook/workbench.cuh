// What the textbook programs share. Each takes the side of its data as its argument, runs every
// kernel once, and prints its name. Built with -DTIMED, it also prints the kernel's median time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <vector>

#ifdef TIMED
#include "runner/stopwatch.hpp"
#endif

inline void measure(const char* name, const std::function<void()>& launch) {
#ifdef TIMED
  std::vector<double> times(21);
  for (double& time : times) {
    warplab::protocol::Timing timing;
    warplab_time_work(launch, timing);
    time = timing.event_us;
  }
  std::sort(times.begin(), times.end());
  std::printf("%s\t%.2f\n", name, times[times.size() / 2]);
#else
  launch();
  std::puts(name);
#endif
}
#define MEASURE(name, ...) measure(name, [&] { __VA_ARGS__; })

inline int side_from(int argc, char** argv) {
  return argc > 1 ? static_cast<int>(std::strtol(argv[1], nullptr, 10)) : 256;
}

template <class T>
T* random_array(size_t count) {
  std::vector<T> values(count);
  unsigned state = 1;
  for (T& value : values) value = static_cast<T>((state = state * 1664525 + 1013904223) >> 24U);
  T* array = nullptr;
  cudaMalloc(&array, count * sizeof(T));
  cudaMemcpy(array, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
  return array;
}

__device__ inline int global_x() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline int global_y() { return blockIdx.y * blockDim.y + threadIdx.y; }
