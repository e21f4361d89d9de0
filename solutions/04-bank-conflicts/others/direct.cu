// Each output is one sum of all 289 products. The 17x17 weights are kept in managed memory.
#include "problem.hpp"

static float* g_square;

__global__ void blur(Image<const float> in, Image<float> out, const float* __restrict__ square) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y;
  if (x >= out.width) return;
  float sum = 0;
  for (int row = max(0, y - kRadius); row <= min(in.height - 1, y + kRadius); ++row) {
    for (int column = max(0, x - kRadius); column <= min(in.width - 1, x + kRadius); ++column)
      sum += square[(row - y + kRadius) * kTaps + column - x + kRadius] * in.at(column, row);
  }
  out.at(x, y) = sum;
}

void prepare(const Taps& taps, int /*width*/, int /*height*/) {
  if (g_square == nullptr) CUDA_CHECK(cudaMallocManaged(&g_square, kTaps * kTaps * sizeof(float)));
  for (int n = 0; n < kTaps * kTaps; ++n)
    g_square[n] = taps.weight[n / kTaps] * taps.weight[n % kTaps];
}

void launch(Image<const float> in, Image<float> /*scratch*/, Image<float> out) {
  blur<<<dim3(ceil_div(in.width, 96), in.height), 96>>>(in, out, g_square);
}
