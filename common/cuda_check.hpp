// Wrap a call of the CUDA runtime in CUDA_CHECK(...). If the call fails, the program prints the
// error and its line, and stops.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>

inline void cuda_check(cudaError_t status, const char* call, const char* file, int line) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s:%d: %s failed: %s\n", file, line, call, cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

#define CUDA_CHECK(call) cuda_check((call), #call, __FILE__, __LINE__)
