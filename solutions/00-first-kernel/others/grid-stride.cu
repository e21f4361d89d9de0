// The grid has a fixed size that depends on the GPU. The kernel uses a grid-stride loop, and
// computes in doubles.
#include "problem.hpp"

static int blocks;

__global__ void saxpy(size_t n, double a, const float* x, const float* y, float* out) {
  const size_t stride = size_t{gridDim.x} * blockDim.x;
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride)
    out[i] = static_cast<float>(a * x[i] + y[i]);
}

void prepare(int /*n*/) {
  CUDA_CHECK(cudaDeviceGetAttribute(&blocks, cudaDevAttrMultiProcessorCount, 0));
  blocks *= 8;
}

void launch(float a, const float* x, const float* y, float* out, int n) {
  saxpy<<<blocks, 128>>>(n, a, x, y, out);
}
