// Step 2: each thread computes four pixels. Nine loads and one store now serve four pixels instead
// of one.
#include "bytes.cuh"
#include "problem.hpp"

constexpr int kBlockWidth = 32;
constexpr int kBlockHeight = 8;
constexpr int kPixels = 4;

__constant__ Mask c_mask;

__global__ void sobel(Image<const uint8_t> in, Image<uint8_t> out) {
  const int x = (blockIdx.x * kBlockWidth + threadIdx.x) * kPixels;
  const int y = blockIdx.y * kBlockHeight + threadIdx.y;
  if (x >= out.width || y >= out.height) return;

  int sum[kPixels] = {};
  for (int j = 0; j < 3; ++j) {
    const unsigned left = load_words<1>(in, x - 4, y + j - 1).value[0];
    const unsigned own = load_words<1>(in, x, y + j - 1).value[0];
    const unsigned right = load_words<1>(in, x + 4, y + j - 1).value[0];
    const int pixel[kPixels + 2] = {byte_of(left, 3), byte_of(own, 0), byte_of(own, 1),
                                    byte_of(own, 2),  byte_of(own, 3), byte_of(right, 0)};
    for (int p = 0; p < kPixels; ++p) {
      for (int i = 0; i < 3; ++i) sum[p] += c_mask.weight[j][i] * pixel[p + i];
    }
  }
  const unsigned word = pack_saturated(abs(sum[0]), abs(sum[1]), abs(sum[2]), abs(sum[3]));
  store_words<1>(out.row(y), x, out.width, {word});
}

void prepare(const Mask& mask, int /*width*/, int /*height*/) {
  CUDA_CHECK(cudaMemcpyToSymbol(c_mask, &mask, sizeof mask));
}

void launch(Image<const uint8_t> in, Image<uint8_t> out) {
  const dim3 grid(ceil_div(out.width, kBlockWidth * kPixels), ceil_div(out.height, kBlockHeight));
  sobel<<<grid, dim3(kBlockWidth, kBlockHeight)>>>(in, out);
}
