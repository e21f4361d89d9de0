// Step 1: the blocks are 32x8. A warp now works on one row, so its 32 pixels share a sector.
#include "problem.hpp"

constexpr int kBlockWidth = 32;
constexpr int kBlockHeight = 8;

__constant__ Mask c_mask;

__global__ void sobel(Image<const uint8_t> in, Image<uint8_t> out) {
  const int x = blockIdx.x * kBlockWidth + threadIdx.x;
  const int y = blockIdx.y * kBlockHeight + threadIdx.y;
  if (x >= out.width || y >= out.height) return;

  int sum = 0;
  for (int j = 0; j < 3; ++j) {
    for (int i = 0; i < 3; ++i) {
      if (in.contains(x + i - 1, y + j - 1)) {
        sum += c_mask.weight[j][i] * in.at(x + i - 1, y + j - 1);
      }
    }
  }
  out.at(x, y) = min(abs(sum), 255);
}

void prepare(const Mask& mask, int /*width*/, int /*height*/) {
  CUDA_CHECK(cudaMemcpyToSymbol(c_mask, &mask, sizeof mask));
}

void launch(Image<const uint8_t> in, Image<uint8_t> out) {
  const dim3 grid(ceil_div(out.width, kBlockWidth), ceil_div(out.height, kBlockHeight));
  sobel<<<grid, dim3(kBlockWidth, kBlockHeight)>>>(in, out);
}
