// For a program of several cases. Its argument picks one; with none it prints how many there are.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <vector>

constexpr int kCount = 4096;
constexpr unsigned kAllLanes = 0xFFFFFFFF;

// A case gets kCount ints that hold 0, 1, 2, ... and as many that are not yet written.
using Case = std::function<bool(int* in, int* out)>;

inline int value_at(const int* on_device) {
  int value = 0;
  cudaMemcpy(&value, on_device, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}

inline int run_one_of(const std::vector<Case>& cases, int argc, char** argv) {
  if (argc < 2) return std::printf("%zu\n", cases.size()) > 0 ? 0 : 1;
  std::vector<int> numbers(kCount);
  for (int i = 0; i < kCount; ++i) numbers[i] = i;
  int* in = nullptr;
  int* out = nullptr;
  cudaMalloc(&in, kCount * sizeof(int));
  cudaMalloc(&out, kCount * sizeof(int));
  cudaMemcpy(in, numbers.data(), kCount * sizeof(int), cudaMemcpyHostToDevice);
  const bool right = cases.at(std::strtoul(argv[1], nullptr, 10))(in, out);
  return right && cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}

// The case of one launch, which is right if out[index] is then `expected`.
inline Case launching(void (*kernel)(int*, int*), dim3 grid, dim3 block, int index = 0,
                      int expected = 0) {
  return [=](int* in, int* out) {
    kernel<<<grid, block>>>(in, out);
    return value_at(out + index) == expected;
  };
}

__device__ inline int id() { return blockIdx.x * blockDim.x + threadIdx.x; }
