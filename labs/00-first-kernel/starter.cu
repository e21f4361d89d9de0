// This is the loop that a CPU would run, moved to the GPU unchanged. It is correct but slow.
#include "problem.hpp"

// __global__ marks a kernel: a function that the CPU starts and the GPU runs.
__global__ void scale_and_add(float a, const float* x, const float* y, float* out, int n) {
  for (int i = 0; i < n; ++i) out[i] = a * x[i] + y[i];
}

void prepare(int /*n*/) {}

void launch(float a, const float* x, const float* y, float* out, int n) {
  // The two numbers between <<< and >>> are the number of blocks and the threads per block.
  scale_and_add<<<1, 1>>>(a, x, y, out, n);
}
