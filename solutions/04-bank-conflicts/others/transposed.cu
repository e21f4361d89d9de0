// One kernel filters the rows and writes them as columns. Running it twice gives the whole blur.
#include "problem.hpp"

constexpr int kSide = 32;
__constant__ float c_weight[kTaps];
static Image<float> g_turned;

__global__ void blur_and_turn(Image<const float> from, Image<float> to) {
  __shared__ float rows[kSide][kSide + 2 * kRadius + 1];
  const int left = blockIdx.x * kSide;
  const int top = blockIdx.y * kSide;
  for (int r = threadIdx.y; r < kSide; r += blockDim.y) {
    for (int c = threadIdx.x; c < kSide + 2 * kRadius; c += kSide)
      rows[r][c] =
          from.contains(left + c - kRadius, top + r) ? from.at(left + c - kRadius, top + r) : 0;
  }
  __syncthreads();
#pragma unroll
  for (int k = 0; k < 8; ++k) {
    const int c = 8 * threadIdx.y + k;
    float sum = 0;
    for (int i = 0; i < kTaps; ++i) sum = __fmaf_rn(c_weight[i], rows[threadIdx.x][c + i], sum);
    if (to.contains(top + threadIdx.x, left + c)) to.at(top + threadIdx.x, left + c) = sum;
  }
}

void prepare(const Taps& taps, int width, int height) {
  CUDA_CHECK(cudaMemcpyToSymbol(c_weight, taps.weight, sizeof taps.weight));
  CUDA_CHECK(cudaFree(g_turned.data));
  g_turned = {nullptr, height, width, height * 4};
  CUDA_CHECK(cudaMalloc(&g_turned.data, sizeof(float) * width * height));
}

void launch(Image<const float> in, Image<float> /*scratch*/, Image<float> out) {
  const dim3 grid(ceil_div(in.width, kSide), ceil_div(in.height, kSide));
  blur_and_turn<<<grid, dim3(kSide, 4)>>>(in, g_turned);
  blur_and_turn<<<dim3(grid.y, grid.x), dim3(kSide, 4)>>>(g_turned, out);
}
