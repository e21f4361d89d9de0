// Shared by the labs' NPP peers.
#pragma once

#include <npp.h>

#include "cuda_check.hpp"

// For the default stream. CUDA 13 has no call that fills this in.
inline NppStreamContext npp_context() {
  cudaDeviceProp device{};
  CUDA_CHECK(cudaGetDeviceProperties(&device, 0));
  NppStreamContext context{};
  context.nMultiProcessorCount = device.multiProcessorCount;
  context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
  context.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
  context.nSharedMemPerBlock = device.sharedMemPerBlock;
  context.nCudaDevAttrComputeCapabilityMajor = device.major;
  context.nCudaDevAttrComputeCapabilityMinor = device.minor;
  return context;
}

// A refused call would otherwise be timed as very fast.
inline void npp_check(NppStatus status) {
  if (status >= NPP_SUCCESS) return;
  std::fprintf(stderr, "NPP failed with status %d\n", status);
  std::exit(EXIT_FAILURE);
}
