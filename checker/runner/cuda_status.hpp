// Turns the CUDA runtime's error codes into exceptions, inside the runner.
#pragma once

#include <cuda_runtime.h>

#include <memory>

namespace warplab {

struct CudaFailure {
  cudaError_t status;
};

inline void require(cudaError_t status) {
  if (status != cudaSuccess) throw CudaFailure{status};
}

using DeviceMemory = std::unique_ptr<void, decltype(&cudaFree)>;

inline DeviceMemory device_memory(size_t bytes) {
  void* pointer = nullptr;
  require(cudaMalloc(&pointer, bytes));
  return {pointer, cudaFree};
}

}  // namespace warplab
