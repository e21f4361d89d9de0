// Step 2: launch one thread per element, in as many blocks as that takes.
#include "problem.hpp"

constexpr int kThreads = 256;

__global__ void scale_and_add(float a, const float* x, const float* y, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = a * x[i] + y[i];  // The last block may have spare threads.
}

void prepare(int /*n*/) {}

void launch(float a, const float* x, const float* y, float* out, int n) {
  scale_and_add<<<ceil_div(n, kThreads), kThreads>>>(a, x, y, out, n);
}
