// Step 1: the threads of one block share the loop. Neighbouring threads take neighbouring elements.
#include "problem.hpp"

constexpr int kThreads = 1024;  // This is the most threads that a block can have.

__global__ void scale_and_add(float a, const float* x, const float* y, float* out, int n) {
  for (int i = threadIdx.x; i < n; i += kThreads) out[i] = a * x[i] + y[i];
}

void prepare(int /*n*/) {}

void launch(float a, const float* x, const float* y, float* out, int n) {
  scale_and_add<<<1, kThreads>>>(a, x, y, out, n);
}
