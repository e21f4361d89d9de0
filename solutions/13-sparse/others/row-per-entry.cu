// A kernel in `prepare` records the row of each entry. Each launch then uses one thread and one
// atomic per entry.
#include "problem.hpp"

static int* row_of_entry;

__global__ void note_rows(const int* row_start, int rows, int* row_of) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  for (int e = row_start[row]; e < row_start[row + 1]; ++e) row_of[e] = row;
}

__global__ void multiply(SparseMatrix a, const int* row_of, const float* x, float* out) {
  const int e = blockIdx.x * blockDim.x + threadIdx.x;
  if (e < a.entries) atomicAdd(out + row_of[e], a.value[e] * x[a.column[e]]);
}

void prepare(const int* row_start, int rows, int entries) {
  CUDA_CHECK(cudaFree(row_of_entry));
  CUDA_CHECK(cudaMalloc(&row_of_entry, (entries + 1) * sizeof(int)));
  note_rows<<<ceil_div(rows, 128), 128>>>(row_start, rows, row_of_entry);
}

void launch(SparseMatrix a, const float* x, float* out) {
  CUDA_CHECK(cudaMemset(out, 0, a.rows * sizeof(float)));
  multiply<<<a.entries / 256 + 1, 256>>>(a, row_of_entry, x, out);
}
