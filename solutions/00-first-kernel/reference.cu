// The reference: each thread takes one group of four floats. The blocks start in order, so the
// whole GPU works through the arrays from one end to the other. DRAM is fastest when it is accessed
// in that order.
#include "problem.hpp"
#include "wide.cuh"

constexpr int kThreads = 256;

__global__ void scale_and_add(float a, const float* x, const float* y, float* out, int n) {
  const int i = 4 * (blockIdx.x * kThreads + threadIdx.x);
  const Group<float, 4> p = load_group_or_zeros<4>(x, i, n);
  Group<float, 4> result = load_group_or_zeros<4>(y, i, n);
  for (int k = 0; k < 4; ++k) result.value[k] += a * p.value[k];
  store_group(out, i, n, result);
}

void prepare(int /*n*/) {}

void launch(float a, const float* x, const float* y, float* out, int n) {
  scale_and_add<<<ceil_div(n, 4 * kThreads), kThreads>>>(a, x, y, out, n);
}
