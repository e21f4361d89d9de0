// Each thread computes 4x4 elements directly from global memory. It goes through k backwards, and
// rounds each product before adding it.
#include "problem.hpp"

__global__ void multiply(Image<const float> a, Image<const float> b, Image<float> c) {
  const int x = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  const int y = 4 * (blockIdx.y * blockDim.y + threadIdx.y);
  if (!c.contains(x, y)) return;
  float sum[16] = {};
  for (int k = a.width - 1; k >= 0; --k) {
    const float4 group = *reinterpret_cast<const float4*>(&b.at(x, k));  // may read padding
    const float from_b[] = {group.x, group.y, group.z, group.w};
    for (int i = 0; i < 16; ++i)
      sum[i] += __fmul_rn(a.at(k, min(y + i / 4, a.height - 1)), from_b[i % 4]);
  }
  for (int i = 0; i < 16; ++i) {
    if (c.contains(x + i % 4, y + i / 4)) c.at(x + i % 4, y + i / 4) = sum[i];
  }
}

void prepare(int /*m*/, int /*n*/, int /*k*/) {}

void launch(Image<const float> a, Image<const float> b, Image<float> c) {
  multiply<<<dim3(ceil_div(c.width, 64), ceil_div(c.height, 32)), dim3(16, 8)>>>(a, b, c);
}
