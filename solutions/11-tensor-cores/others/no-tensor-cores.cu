// This uses ordinary float arithmetic, and each thread computes two columns.
#include "problem.hpp"

__global__ void multiply(Image<const half> a, Image<const half> b, Image<float> c) {
  const int x = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  float2 sum{};
  for (int k = 0; k < a.width; ++k) {
    const float2 pair = __half22float2(*reinterpret_cast<const half2*>(&b.at(x, k)));
    sum.x += __half2float(a.at(k, y)) * pair.x;
    sum.y += __half2float(a.at(k, y)) * pair.y;
  }
  *reinterpret_cast<float2*>(&c.at(x, y)) = sum;
}

void prepare(int /*m*/, int /*n*/, int /*k*/) {}

void launch(Image<const half> a, Image<const half> b, Image<float> c) {
  multiply<<<dim3(c.width / 16, c.height / 16), dim3(8, 16)>>>(a, b, c);
}
