// Step 3: each load and store moves four floats. The number of blocks is limited, so each thread
// loops, stepping forward by the number of threads in the grid.
#include <algorithm>

#include "problem.hpp"

constexpr int kThreads = 256;
constexpr int kMostBlocks = 4096;

__global__ void scale_and_add(float a, const float* x, const float* y, float* out, int n) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  const int groups = n / 4;
  for (int i = thread; i < groups; i += gridDim.x * blockDim.x) {
    const float4 p = reinterpret_cast<const float4*>(x)[i];
    const float4 q = reinterpret_cast<const float4*>(y)[i];
    reinterpret_cast<float4*>(out)[i] = {a * p.x + q.x, a * p.y + q.y, a * p.z + q.z,
                                         a * p.w + q.w};
  }
  // If n is not a multiple of 4, up to three elements are left over.
  const int last = 4 * groups + thread;
  if (last < n) out[last] = a * x[last] + y[last];
}

void prepare(int /*n*/) {}

void launch(float a, const float* x, const float* y, float* out, int n) {
  const int blocks = std::min(ceil_div(n, 4 * kThreads), kMostBlocks);
  scale_and_add<<<blocks, kThreads>>>(a, x, y, out, n);
}
