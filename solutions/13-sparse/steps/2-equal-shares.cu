// Step 2: every thread takes the same number of entries, whichever rows they are in. Several
// threads may now share a row, so they add to `out` with atomics.
#include "problem.hpp"
#include "wide.cuh"

constexpr int kThreads = 256;
constexpr int kShare = 8;  // entries per thread

// Returns the row that contains the entry, which it finds by a binary search.
__device__ int row_of(const SparseMatrix& a, int entry) {
  int low = 0;
  int high = a.rows;
  while (high - low > 1) {
    const int middle = (low + high) / 2;
    if (a.row_start[middle] <= entry) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low;
}

__global__ void multiply(SparseMatrix a, const float* x, float* out) {
  const int first = kShare * (blockIdx.x * kThreads + threadIdx.x);
  if (first >= a.entries) return;
  float products[kShare];
  for (int k = 0; k < kShare; k += 4) {
    const Group<int, 4> columns = load_group_or_zeros<4>(a.column, first + k, a.entries);
    const Group<float, 4> values = load_group_or_zeros<4>(a.value, first + k, a.entries);
    for (int i = 0; i < 4; ++i) products[k + i] = values.value[i] * x[columns.value[i]];
  }

  int row = row_of(a, first);
  int end = a.row_start[row + 1];
  float sum = 0;
#pragma unroll
  for (int k = 0; k < kShare; ++k) {
    if (first + k == end && end < a.entries) {
      atomicAdd(&out[row], sum);
      sum = 0;
      while (first + k == end) end = a.row_start[++row + 1];  // This skips empty rows too.
    }
    sum += products[k];
  }
  atomicAdd(&out[row], sum);
}

void prepare(const int* /*row_start*/, int /*rows*/, int /*entries*/) {}

void launch(SparseMatrix a, const float* x, float* out) {
  CUDA_CHECK(cudaMemsetAsync(out, 0, a.rows * sizeof(float)));
  if (a.entries > 0) multiply<<<ceil_div(a.entries, kShare * kThreads), kThreads>>>(a, x, out);
}
