// Each warp moves down a strip of the image, and gets each word's neighbours with shuffles. Its
// first and last lanes only load.
#include "problem.hpp"

constexpr int kStrip = 16;
__constant__ int c_weight[3][3];

__global__ void __launch_bounds__(128) filter(Image<const uint8_t> in, Image<uint8_t> out) {
  const int lane = threadIdx.x;
  const int x = 4 * (static_cast<int>(blockIdx.x) * 30 + lane - 1);
  const int first = (blockIdx.y * 4 + threadIdx.y) * kStrip;
  const int real = x < 0 ? 0 : min(max(in.width - x, 0), 4);
  int sums[3][4] = {};
#pragma unroll
  for (int step = -1; step <= kStrip; ++step) {
    const int y = first + step;
    unsigned word = 0;
    if (real > 0 && y >= 0 && y < in.height)
      word = __ldg(reinterpret_cast<const unsigned*>(in.row(y) + x)) & ~0U >> (32 - 8 * real);
    const unsigned pixel[6] = {__shfl_up_sync(~0U, word, 1) >> 24U,
                               word & 255U,
                               word >> 8U & 255U,
                               word >> 16U & 255U,
                               word >> 24U,
                               __shfl_down_sync(~0U, word, 1) & 255U};
    uint8_t done[4];
    for (int p = 0; p < 4; ++p) {
      for (int j = 2; j >= 0; --j) {
        sums[j][p] = j > 0 ? sums[j - 1][p] : 0;
        for (int i = 0; i < 3; ++i) sums[j][p] += c_weight[j][i] * static_cast<int>(pixel[p + i]);
      }
      done[p] = min(abs(sums[2][p]), 255);
    }
    if (step < 1 || y > out.height || lane == 0 || lane == 31) continue;
    if (real == 4) {
      *reinterpret_cast<uchar4*>(out.row(y - 1) + x) = {done[0], done[1], done[2], done[3]};
    } else {
      for (int p = 0; p < 3; ++p) {
        if (p < real) out.at(x + p, y - 1) = done[p];
      }
    }
  }
}

void prepare(const Mask& mask, int /*width*/, int /*height*/) {
  int weights[3][3];
  for (int k = 0; k < 9; ++k) weights[k / 3][k % 3] = int{mask.weight[k / 3][k % 3]};
  CUDA_CHECK(cudaMemcpyToSymbol(c_weight, weights, sizeof weights));
}

void launch(Image<const uint8_t> in, Image<uint8_t> out) {
  filter<<<dim3(ceil_div(in.width, 120), ceil_div(in.height, 4 * kStrip)), dim3(32, 4)>>>(in, out);
}
