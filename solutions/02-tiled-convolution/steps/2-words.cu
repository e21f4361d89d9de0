// Step 2: move words instead of bytes. The tile is filled 16 bytes at a time and read 4 bytes at a
// time, and each thread computes 4x8 outputs. Most of the remaining work is one multiplication per
// tap.
#include "bytes.cuh"
#include "problem.hpp"

constexpr int kBlockWidth = 32;
constexpr int kBlockHeight = 4;
constexpr int kRows = 8;
constexpr int kTileWidth = kBlockWidth * 4;
constexpr int kTileHeight = kBlockHeight * kRows;
constexpr int kGroups = kTileWidth / 16 + 2;  // 16-byte groups per row, with one of halo per side

__constant__ Mask c_mask;

template <int Radius>
__global__ void convolve(Image<const uint8_t> in, Image<uint8_t> out) {
  constexpr int kLines = kTileHeight + 2 * Radius;
  __shared__ Group<unsigned, 4> tile[kLines][kGroups];
  const int left = blockIdx.x * kTileWidth;
  const int top = blockIdx.y * kTileHeight;

  const int thread = threadIdx.y * kBlockWidth + threadIdx.x;
  for (int n = thread; n < kLines * kGroups; n += kBlockWidth * kBlockHeight) {
    const int line = n / kGroups;
    const int group = n % kGroups;
    tile[line][group] = load_words<4>(in, left + 16 * (group - 1), top + line - Radius);
  }
  __syncthreads();

  const int first = threadIdx.y * kRows;
  int sum[kRows][4] = {};
#pragma unroll
  for (int r = 0; r < kRows + 2 * Radius; ++r) {
    // Read three words: the thread's own four pixels, and the words before and after them.
    const unsigned* word = reinterpret_cast<const unsigned*>(tile[first + r]) + 3 + threadIdx.x;
    int pixel[12];
    for (int byte = 0; byte < 12; ++byte) pixel[byte] = byte_of(word[byte / 4], byte % 4);
#pragma unroll
    for (int j = 0; j <= 2 * Radius; ++j) {
      const int row = r - j;  // the output row that uses tile row r with mask row j
      if (row < 0 || row >= kRows) continue;
#pragma unroll
      for (int i = 0; i <= 2 * Radius; ++i) {
        const int8_t weight = c_mask.weight[j][i];
#pragma unroll
        for (int p = 0; p < 4; ++p) sum[row][p] += weight * pixel[4 + p + i - Radius];
      }
    }
  }
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    int* s = sum[row];
    for (int p = 0; p < 4; ++p) s[p] = abs(s[p]) >> c_mask.shift;
    const unsigned word = pack_saturated(s[0], s[1], s[2], s[3]);
    const int y = top + first + row;
    if (y < out.height) store_words<1>(out.row(y), left + 4 * threadIdx.x, out.width, {word});
  }
}

void prepare(const Mask& mask, int /*width*/, int /*height*/) {
  CUDA_CHECK(cudaMemcpyToSymbol(c_mask, &mask, sizeof mask));
}

void launch(Image<const uint8_t> in, Image<uint8_t> out, int radius) {
  const dim3 grid(ceil_div(out.width, kTileWidth), ceil_div(out.height, kTileHeight));
  const dim3 block(kBlockWidth, kBlockHeight);
  if (radius == 1) convolve<1><<<grid, block>>>(in, out);
  if (radius == 2) convolve<2><<<grid, block>>>(in, out);
  if (radius == 3) convolve<3><<<grid, block>>>(in, out);
  if (radius == 4) convolve<4><<<grid, block>>>(in, out);
}
