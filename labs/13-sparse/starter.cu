// This is correct but slow. Each thread works through one row of the matrix.
#include "problem.hpp"

constexpr int kThreads = 256;

__global__ void multiply(SparseMatrix a, const float* x, float* out) {
  const int row = blockIdx.x * kThreads + threadIdx.x;
  if (row >= a.rows) return;
  float sum = 0;
  for (int e = a.row_start[row]; e < a.row_start[row + 1]; ++e) sum += a.value[e] * x[a.column[e]];
  out[row] = sum;
}

void prepare(const int* /*row_start*/, int /*rows*/, int /*entries*/) {}

void launch(SparseMatrix a, const float* x, float* out) {
  multiply<<<ceil_div(a.rows, kThreads), kThreads>>>(a, x, out);
}
