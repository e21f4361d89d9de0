// Step 1: the blocks are 32 threads wide. Each warp now covers one row, so its lanes use 32 banks.
#include "problem.hpp"

constexpr int kBlockWidth = 32;
constexpr int kOutputs = 8;  // outputs per thread, in each pass

// The row pass's tile has a halo of kBlockWidth elements on each side of its outputs.
constexpr int kRowBlockHeight = 4;
constexpr int kRowSpan = kBlockWidth * kOutputs;
constexpr int kRowPitch = kRowSpan + 2 * kBlockWidth;

// The column pass's tile is transposed: each row of the tile holds one column of the image.
constexpr int kColumnBlockHeight = kRadius;
constexpr int kColumnSpan = kColumnBlockHeight * kOutputs;
constexpr int kColumnPitch = kColumnSpan + 2 * kRadius + 1;

__constant__ Taps c_taps;

__global__ void blur_rows(Image<const float> in, Image<float> out) {
  __shared__ float tile[kRowBlockHeight][kRowPitch];
  const int left = blockIdx.x * kRowSpan - kBlockWidth;
  const int y = blockIdx.y * kRowBlockHeight + threadIdx.y;

  for (int k = 0; k < kOutputs + 2; ++k) {
    const int n = k * kBlockWidth + threadIdx.x;
    tile[threadIdx.y][n] = in.contains(left + n, y) ? in.at(left + n, y) : 0;
  }
  __syncthreads();

#pragma unroll
  for (int k = 1; k <= kOutputs; ++k) {
    const int n = k * kBlockWidth + threadIdx.x;
    float sum = 0;
    for (int i = 0; i < kTaps; ++i) sum += c_taps.weight[i] * tile[threadIdx.y][n + i - kRadius];
    if (out.contains(left + n, y)) out.at(left + n, y) = sum;
  }
}

__global__ void blur_columns(Image<const float> in, Image<float> out) {
  __shared__ float tile[kBlockWidth][kColumnPitch];
  const int x = blockIdx.x * kBlockWidth + threadIdx.x;
  const int top = blockIdx.y * kColumnSpan - kRadius;

  for (int k = 0; k < kOutputs + 2; ++k) {
    const int n = k * kColumnBlockHeight + threadIdx.y;
    tile[threadIdx.x][n] = in.contains(x, top + n) ? in.at(x, top + n) : 0;
  }
  __syncthreads();

  float sum[kOutputs] = {};
#pragma unroll
  for (int k = 0; k < kOutputs; ++k) {
    const int n = k * kColumnBlockHeight + threadIdx.y;
    for (int i = 0; i < kTaps; ++i) sum[k] += c_taps.weight[i] * tile[threadIdx.x][n + i];
  }
  for (int k = 0; k < kOutputs; ++k) {
    const int y = top + kRadius + k * kColumnBlockHeight + threadIdx.y;
    if (out.contains(x, y)) out.at(x, y) = sum[k];
  }
}

void prepare(const Taps& taps, int /*width*/, int /*height*/) {
  CUDA_CHECK(cudaMemcpyToSymbol(c_taps, &taps, sizeof taps));
}

void launch(Image<const float> in, Image<float> scratch, Image<float> out) {
  const dim3 row_grid(ceil_div(in.width, kRowSpan), ceil_div(in.height, kRowBlockHeight));
  const dim3 column_grid(ceil_div(in.width, kBlockWidth), ceil_div(in.height, kColumnSpan));
  blur_rows<<<row_grid, dim3(kBlockWidth, kRowBlockHeight)>>>(in, scratch);
  blur_columns<<<column_grid, dim3(kBlockWidth, kColumnBlockHeight)>>>(scratch, out);
}
