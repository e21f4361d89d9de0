// The forum's tiled kernel. A block of 16x16 threads copies its pixels and their halo to shared
// memory, which takes several loads per thread. Each thread then computes one output.
#include "problem.hpp"

constexpr int kBlock = 16;

__constant__ Mask c_mask;

template <int Radius>
__global__ void convolve(Image<const uint8_t> in, Image<uint8_t> out) {
  constexpr int kTile = kBlock + 2 * Radius;
  __shared__ uint8_t tile[kTile][kTile];
  const int left = blockIdx.x * kBlock;
  const int top = blockIdx.y * kBlock;

  for (int n = threadIdx.y * kBlock + threadIdx.x; n < kTile * kTile; n += kBlock * kBlock) {
    const int x = left + n % kTile - Radius;
    const int y = top + n / kTile - Radius;
    tile[n / kTile][n % kTile] = in.contains(x, y) ? in.at(x, y) : 0;
  }
  __syncthreads();

  int sum = 0;
  for (int j = 0; j <= 2 * Radius; ++j) {
    for (int i = 0; i <= 2 * Radius; ++i) {
      sum += c_mask.weight[j][i] * tile[threadIdx.y + j][threadIdx.x + i];
    }
  }
  const int x = left + threadIdx.x;
  const int y = top + threadIdx.y;
  if (out.contains(x, y)) out.at(x, y) = min(abs(sum) >> c_mask.shift, 255);
}

void prepare(const Mask& mask, int /*width*/, int /*height*/) {
  CUDA_CHECK(cudaMemcpyToSymbol(c_mask, &mask, sizeof mask));
}

void launch(Image<const uint8_t> in, Image<uint8_t> out, int radius) {
  const dim3 grid(ceil_div(out.width, kBlock), ceil_div(out.height, kBlock));
  const dim3 block(kBlock, kBlock);
  if (radius == 1) convolve<1><<<grid, block>>>(in, out);
  if (radius == 2) convolve<2><<<grid, block>>>(in, out);
  if (radius == 3) convolve<3><<<grid, block>>>(in, out);
  if (radius == 4) convolve<4><<<grid, block>>>(in, out);
}
