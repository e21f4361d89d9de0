// This uses no tiles. Each thread goes along a row of `a` and down a column of `b`.
#include "problem.hpp"

__global__ void multiply(Image<const float> a, Image<const float> b, Image<float> c) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (!c.contains(x, y)) return;
  float sum = 0;
  for (int k = 0; k < a.width; ++k) sum += a.at(k, y) * b.at(x, k);
  c.at(x, y) = sum;
}

void prepare(int /*m*/, int /*n*/, int /*k*/) {}

void launch(Image<const float> a, Image<const float> b, Image<float> c) {
  multiply<<<dim3(ceil_div(c.width, 32), ceil_div(c.height, 8)), dim3(32, 8)>>>(a, b, c);
}
