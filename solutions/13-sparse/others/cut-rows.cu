// `prepare` cuts each row into pieces of at most 128 entries, and 8 lanes add up each piece.
#include <algorithm>
#include <vector>

#include "problem.hpp"

static int4* device_pieces;  // Each piece has a row, a first entry and an end.
static int count;

__global__ void multiply(SparseMatrix a, const float* x, float* out, const int4* pieces,
                         int count) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  const int4 piece = thread / 8 < count ? pieces[thread / 8] : int4{};
  float sum = 0;
  for (int e = piece.y + thread % 8; e < piece.z; e += 8) sum += a.value[e] * x[a.column[e]];
  for (int d = 4; d > 0; d /= 2) sum += __shfl_down_sync(~0U, sum, d, 8);
  if (thread % 8 == 0 && piece.z > 0) atomicAdd(out + piece.x, sum);
}

void prepare(const int* row_start, int rows, int /*entries*/) {
  std::vector<int> starts(rows + 1);
  CUDA_CHECK(cudaMemcpy(starts.data(), row_start, starts.size() * sizeof(int), cudaMemcpyDefault));
  std::vector<int4> pieces{int4{}};
  for (int row = 0; row < rows; ++row) {
    for (int e = starts[row]; e < starts[row + 1]; e += 128)
      pieces.push_back({row, e, std::min(e + 128, starts[row + 1]), 0});
  }
  count = static_cast<int>(pieces.size());
  CUDA_CHECK(cudaFree(device_pieces));
  CUDA_CHECK(cudaMalloc(&device_pieces, count * sizeof(int4)));
  CUDA_CHECK(cudaMemcpy(device_pieces, pieces.data(), count * sizeof(int4), cudaMemcpyDefault));
}

void launch(SparseMatrix a, const float* x, float* out) {
  CUDA_CHECK(cudaMemset(out, 0, a.rows * sizeof(float)));
  multiply<<<ceil_div(count, 16), 128>>>(a, x, out, device_pieces, count);
}
