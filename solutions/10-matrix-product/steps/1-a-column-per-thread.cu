// Step 1: each thread computes 8 elements of one column, so each value of `b` that it loads is used
// in 8 products.
#include "problem.hpp"

constexpr int kTile = 32;
constexpr int kRows = 8;  // rows per thread

__global__ void multiply(Image<const float> a, Image<const float> b, Image<float> c) {
  __shared__ float a_tile[kTile][kTile];
  __shared__ float b_tile[kTile][kTile];
  const int tx = threadIdx.x;
  const int first = threadIdx.y * kRows;
  const int x = blockIdx.x * kTile + tx;
  const int top = blockIdx.y * kTile;

  float sum[kRows] = {};
  for (int start = 0; start < a.width; start += kTile) {
    for (int r = 0; r < kRows; ++r) {
      const int row = first + r;
      a_tile[row][tx] = a.contains(start + tx, top + row) ? a.at(start + tx, top + row) : 0;
      b_tile[row][tx] = b.contains(x, start + row) ? b.at(x, start + row) : 0;
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < kTile; ++k) {
      const float from_b = b_tile[k][tx];
      for (int r = 0; r < kRows; ++r) sum[r] += a_tile[first + r][k] * from_b;
    }
    __syncthreads();
  }
  for (int r = 0; r < kRows; ++r) {
    if (c.contains(x, top + first + r)) c.at(x, top + first + r) = sum[r];
  }
}

void prepare(int /*m*/, int /*n*/, int /*k*/) {}

void launch(Image<const float> a, Image<const float> b, Image<float> c) {
  const dim3 grid(ceil_div(c.width, kTile), ceil_div(c.height, kTile));
  multiply<<<grid, dim3(kTile, kTile / kRows)>>>(a, b, c);
}
