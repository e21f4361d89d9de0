// Step 2: each thread computes 8x8 elements, so 16 values from shared memory give 64 products.
#include "problem.hpp"

constexpr int kSide = 16;  // threads along each side of a block
constexpr int kEach = 8;   // rows and columns per thread, which are kSide apart
constexpr int kTile = kSide * kEach;

// __launch_bounds__ asks the compiler to use few enough registers for two blocks to fit on a
// multiprocessor.
__global__ void __launch_bounds__(kSide* kSide, 2)
    multiply(Image<const float> a, Image<const float> b, Image<float> c) {
  __shared__ float a_tile[kTile][kSide];
  __shared__ float b_tile[kSide][kTile];
  const int tx = threadIdx.x;
  const int ty = threadIdx.y;
  const int left = blockIdx.x * kTile;
  const int top = blockIdx.y * kTile;

  float sum[kEach][kEach] = {};
  for (int start = 0; start < a.width; start += kSide) {
#pragma unroll
    for (int i = 0; i < kEach; ++i) {
      const int row = ty + i * kSide;
      const int column = tx + i * kSide;
      a_tile[row][tx] = a.contains(start + tx, top + row) ? a.at(start + tx, top + row) : 0;
      b_tile[ty][column] =
          b.contains(left + column, start + ty) ? b.at(left + column, start + ty) : 0;
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < kSide; ++k) {
      float from_b[kEach];
      for (int i = 0; i < kEach; ++i) from_b[i] = b_tile[k][tx + i * kSide];
      for (int j = 0; j < kEach; ++j) {
        const float from_a = a_tile[ty + j * kSide][k];
        for (int i = 0; i < kEach; ++i) sum[j][i] += from_a * from_b[i];
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (int j = 0; j < kEach; ++j) {
    for (int i = 0; i < kEach; ++i) {
      const int x = left + tx + i * kSide;
      const int y = top + ty + j * kSide;
      if (c.contains(x, y)) c.at(x, y) = sum[j][i];
    }
  }
}

void prepare(int /*m*/, int /*n*/, int /*k*/) {}

void launch(Image<const float> a, Image<const float> b, Image<float> c) {
  const dim3 grid(ceil_div(c.width, kTile), ceil_div(c.height, kTile));
  multiply<<<grid, dim3(kSide, kSide)>>>(a, b, c);
}
