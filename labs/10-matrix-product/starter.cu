// The textbook's tiled product, which is correct but slow. A block copies a tile of `a` and a tile
// of `b` to shared memory, and each of its threads uses them to compute one element of `c`.
#include "problem.hpp"

constexpr int kTile = 32;

__global__ void multiply(Image<const float> a, Image<const float> b, Image<float> c) {
  __shared__ float a_tile[kTile][kTile];
  __shared__ float b_tile[kTile][kTile];
  const int tx = threadIdx.x;
  const int ty = threadIdx.y;
  const int x = blockIdx.x * kTile + tx;
  const int y = blockIdx.y * kTile + ty;

  float sum = 0;
  for (int start = 0; start < a.width; start += kTile) {
    a_tile[ty][tx] = a.contains(start + tx, y) ? a.at(start + tx, y) : 0;
    b_tile[ty][tx] = b.contains(x, start + ty) ? b.at(x, start + ty) : 0;
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += a_tile[ty][k] * b_tile[k][tx];
    __syncthreads();
  }
  if (c.contains(x, y)) c.at(x, y) = sum;
}

void prepare(int /*m*/, int /*n*/, int /*k*/) {}

void launch(Image<const float> a, Image<const float> b, Image<float> c) {
  const dim3 grid(ceil_div(c.width, kTile), ceil_div(c.height, kTile));
  multiply<<<grid, dim3(kTile, kTile)>>>(a, b, c);
}
