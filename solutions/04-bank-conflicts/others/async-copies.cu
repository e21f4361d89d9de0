// The tile is filled by asynchronous copies, and only a warp barrier is needed between the passes.
#include <cuda_pipeline.h>

#include "problem.hpp"

constexpr int kWidth = 48;
constexpr int kHeight = 32;
constexpr int kEach = kHeight / 4;  // rows per warp
__constant__ Taps c_taps;

__global__ void blur(Image<const float> in, Image<float> out) {
  __shared__ float raw[kHeight + 2 * kRadius][64];
  __shared__ float half_done[kHeight][64];
  const int left = blockIdx.x * kWidth;
  const int top = blockIdx.y * kHeight;
  for (int n = threadIdx.y * 32 + threadIdx.x; n < (kHeight + 2 * kRadius) * 64; n += 128) {
    const int x = left + n % 64 - kRadius;
    const int y = top + n / 64 - kRadius;
    if (in.contains(x, y)) {
      __pipeline_memcpy_async(&raw[n / 64][n % 64], &in.at(x, y), sizeof(float));
    } else {
      raw[n / 64][n % 64] = 0;
    }
  }
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  for (int row = threadIdx.y * kEach; row < (threadIdx.y + 1) * kEach; ++row) {
    for (int c = threadIdx.x; c < 64; c += 32) {
      float sum = 0;
      for (int i = 0; i < kTaps; ++i) sum += c_taps.weight[i] * raw[row + i][c];
      half_done[row][c] = sum;
    }
    __syncwarp();
    for (int c = threadIdx.x; c < kWidth && out.contains(left + c, top + row); c += 32) {
      float sum = 0;
      for (int i = 0; i < kTaps; ++i) sum += c_taps.weight[i] * half_done[row][c + i];
      out.at(left + c, top + row) = sum;
    }
  }
}

void prepare(const Taps& taps, int /*width*/, int /*height*/) {
  CUDA_CHECK(cudaMemcpyToSymbol(c_taps, &taps, sizeof taps));
}

void launch(Image<const float> in, Image<float> /*scratch*/, Image<float> out) {
  blur<<<dim3(ceil_div(in.width, kWidth), ceil_div(in.height, kHeight)), dim3(32, 4)>>>(in, out);
}
