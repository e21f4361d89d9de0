// Step 3: each thread computes eight rows. Each input row is loaded and unpacked once, and is added
// to up to three output rows.
#include "bytes.cuh"
#include "problem.hpp"

constexpr int kBlockWidth = 32;
constexpr int kBlockHeight = 8;
constexpr int kPixels = 4;
constexpr int kRows = 8;

__constant__ Mask c_mask;

__global__ void sobel(Image<const uint8_t> in, Image<uint8_t> out) {
  const int x = (blockIdx.x * kBlockWidth + threadIdx.x) * kPixels;
  const int top = (blockIdx.y * kBlockHeight + threadIdx.y) * kRows;
  if (x >= out.width || top >= out.height) return;

  int sum[kRows][kPixels] = {};
#pragma unroll
  for (int r = 0; r < kRows + 2; ++r) {
    const unsigned left = load_words<1>(in, x - 4, top + r - 1).value[0];
    const unsigned own = load_words<1>(in, x, top + r - 1).value[0];
    const unsigned right = load_words<1>(in, x + 4, top + r - 1).value[0];
    const int pixel[kPixels + 2] = {byte_of(left, 3), byte_of(own, 0), byte_of(own, 1),
                                    byte_of(own, 2),  byte_of(own, 3), byte_of(right, 0)};
    for (int j = 0; j < 3; ++j) {
      const int row = r - j;  // the output row that uses input row r with mask row j
      if (row < 0 || row >= kRows) continue;
      for (int p = 0; p < kPixels; ++p) {
        for (int i = 0; i < 3; ++i) sum[row][p] += c_mask.weight[j][i] * pixel[p + i];
      }
    }
  }
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    const int* s = sum[row];
    const unsigned word = pack_saturated(abs(s[0]), abs(s[1]), abs(s[2]), abs(s[3]));
    if (top + row < out.height) store_words<1>(out.row(top + row), x, out.width, {word});
  }
}

void prepare(const Mask& mask, int /*width*/, int /*height*/) {
  CUDA_CHECK(cudaMemcpyToSymbol(c_mask, &mask, sizeof mask));
}

void launch(Image<const uint8_t> in, Image<uint8_t> out) {
  const dim3 grid(ceil_div(out.width, kBlockWidth * kPixels),
                  ceil_div(out.height, kBlockHeight * kRows));
  sobel<<<grid, dim3(kBlockWidth, kBlockHeight)>>>(in, out);
}
