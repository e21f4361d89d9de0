// Step 1: the lanes of a warp share one row, so they read neighbouring entries.
#include "problem.hpp"
#include "warp.cuh"

constexpr int kWarps = 8;

__global__ void multiply(SparseMatrix a, const float* x, float* out) {
  const int row = blockIdx.x * kWarps + threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  if (row >= a.rows) return;
  float sum = 0;
  for (int e = a.row_start[row] + lane; e < a.row_start[row + 1]; e += 32)
    sum += a.value[e] * x[a.column[e]];
  sum = warp_sum(sum);
  if (lane == 0) out[row] = sum;
}

void prepare(const int* /*row_start*/, int /*rows*/, int /*entries*/) {}

void launch(SparseMatrix a, const float* x, float* out) {
  multiply<<<ceil_div(a.rows, kWarps), 32 * kWarps>>>(a, x, out);
}
