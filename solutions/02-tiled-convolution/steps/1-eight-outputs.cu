// Step 1: each thread computes a column of eight outputs. A byte that it reads from the tile now
// serves every output of the column that needs it. The tile is also larger, so a smaller share of
// it is halo.
#include "problem.hpp"

constexpr int kBlockWidth = 32;
constexpr int kBlockHeight = 4;
constexpr int kRows = 8;
constexpr int kTileHeight = kBlockHeight * kRows;

__constant__ Mask c_mask;

template <int Radius>
__global__ void convolve(Image<const uint8_t> in, Image<uint8_t> out) {
  constexpr int kColumns = kBlockWidth + 2 * Radius;
  constexpr int kLines = kTileHeight + 2 * Radius;
  __shared__ uint8_t tile[kLines][kColumns];
  const int left = blockIdx.x * kBlockWidth;
  const int top = blockIdx.y * kTileHeight;

  const int thread = threadIdx.y * kBlockWidth + threadIdx.x;
  for (int n = thread; n < kLines * kColumns; n += kBlockWidth * kBlockHeight) {
    const int x = left + n % kColumns - Radius;
    const int y = top + n / kColumns - Radius;
    tile[n / kColumns][n % kColumns] = in.contains(x, y) ? in.at(x, y) : 0;
  }
  __syncthreads();

  const int first = threadIdx.y * kRows;
  int sum[kRows] = {};
#pragma unroll
  for (int r = 0; r < kRows + 2 * Radius; ++r) {
#pragma unroll
    for (int i = 0; i <= 2 * Radius; ++i) {
      const int pixel = tile[first + r][threadIdx.x + i];
#pragma unroll
      for (int row = 0; row < kRows; ++row) {
        const int j = r - row;
        if (j >= 0 && j <= 2 * Radius) sum[row] += c_mask.weight[j][i] * pixel;
      }
    }
  }
  const int x = left + threadIdx.x;
  for (int row = 0; row < kRows; ++row) {
    const int y = top + first + row;
    if (out.contains(x, y)) out.at(x, y) = min(abs(sum[row]) >> c_mask.shift, 255);
  }
}

void prepare(const Mask& mask, int /*width*/, int /*height*/) {
  CUDA_CHECK(cudaMemcpyToSymbol(c_mask, &mask, sizeof mask));
}

void launch(Image<const uint8_t> in, Image<uint8_t> out, int radius) {
  const dim3 grid(ceil_div(out.width, kBlockWidth), ceil_div(out.height, kTileHeight));
  const dim3 block(kBlockWidth, kBlockHeight);
  if (radius == 1) convolve<1><<<grid, block>>>(in, out);
  if (radius == 2) convolve<2><<<grid, block>>>(in, out);
  if (radius == 3) convolve<3><<<grid, block>>>(in, out);
  if (radius == 4) convolve<4><<<grid, block>>>(in, out);
}
