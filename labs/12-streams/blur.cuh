// The kernel of lab 12, which you need not change: a 5x5 blur of one or more frames.
//
// The weights are the products of 1 4 6 4 1 across and down, which sum to 256. The result is
// rounded to the nearest whole number. A pixel outside the frame has the value of the nearest one
// inside.
#pragma once

#include "image.hpp"

constexpr int kBlurColumns = 128;  // per block, with one thread each
constexpr int kBlurRows = 8;       // per thread

__device__ inline int weigh_five(int a, int b, int c, int d, int e) {
  return a + 4 * b + 6 * c + 4 * d + e;
}

// `in` and `out` are in device memory. Launch it with blur_grid(...) blocks of kBlurColumns
// threads.
static __global__ void blur(const uint8_t* in, uint8_t* out, int width, int height) {
  const int x = blockIdx.x * kBlurColumns + threadIdx.x;
  const int top = blockIdx.y * kBlurRows;
  const size_t frame = static_cast<size_t>(blockIdx.z) * width * height;
  if (x >= width) return;

  int across[kBlurRows + 4];
#pragma unroll
  for (int r = 0; r < kBlurRows + 4; ++r) {
    const uint8_t* row = in + frame + min(max(top + r - 2, 0), height - 1) * width;
    const auto at = [&](int offset) { return row[min(max(x + offset, 0), width - 1)]; };
    across[r] = weigh_five(at(-2), at(-1), at(0), at(1), at(2));
  }
#pragma unroll
  for (int r = 0; r < kBlurRows; ++r) {
    const int sum =
        weigh_five(across[r], across[r + 1], across[r + 2], across[r + 3], across[r + 4]);
    if (top + r < height) out[frame + (top + r) * width + x] = (sum + 128) / 256;
  }
}

// The grid for that many frames, which lie one after another.
inline dim3 blur_grid(int width, int height, int frames = 1) {
  return dim3(ceil_div(width, kBlurColumns), ceil_div(height, kBlurRows), frames);
}
