// The reference: the pixels stay packed, and one dp4a does four taps. From 7x7 up, the rate of
// dp4a is the limit, not memory.
#include <cstring>

#include "bytes.cuh"
#include "problem.hpp"

constexpr int kBlockWidth = 16;
constexpr int kBlockHeight = 8;
constexpr int kThreads = kBlockWidth * kBlockHeight;
constexpr int kWords = 2;
constexpr int kPixels = 4 * kWords;
constexpr int kRows = 8;
constexpr int kTileWidth = kBlockWidth * kPixels;
constexpr int kTileHeight = kBlockHeight * kRows;
constexpr int kGroups = kTileWidth / 16 + 2;  // of 16 bytes in a row, with one of halo each side

// Each mask row is kept twice: as it is, and one byte to the right. Two neighbouring pixels can
// then use the same words, which saves shifting the pixels for the second.
struct PackedMask {
  unsigned row[2][kMaxSide][ceil_div(kMaxSide + 1, 4)];
  int shift;
};
__constant__ PackedMask c_mask;

// A line of the tile as one thread sees it: at[n] holds the four bytes from byte 2n on, counted
// from the word before the thread's own.
struct Line {
  unsigned at[2 * kWords + 4];
};

__device__ Line read_line(const Group<unsigned, 4>* groups) {
  const unsigned* word = reinterpret_cast<const unsigned*>(groups) + 3 + threadIdx.x * kWords;
  Line line{};
#pragma unroll
  for (int w = 0; w < kWords + 2; ++w) {
    line.at[2 * w] = word[w];
    line.at[2 * w + 1] = bytes_at(word[w], w <= kWords ? word[w + 1] : 0, 2);
  }
  return line;
}

template <int Radius>
__device__ void add_mask_row(int (&sum)[kPixels], const Line& line, int j) {
#pragma unroll
  for (int p = 0; p < kPixels; ++p) {
    const int start = 4 + p - Radius;  // the byte under the row's first weight
#pragma unroll
    for (int k = 0; k < ceil_div(2 * Radius + 2, 4); ++k) {
      sum[p] = dot4(line.at[start / 2 + 2 * k], c_mask.row[start % 2][j][k], sum[p]);
    }
  }
}

// Every load is issued before the first store, so that their latencies overlap.
template <int Count>
__device__ void fill(Group<unsigned, 4> (&tile)[Count], Image<const uint8_t> in, int x, int y) {
  constexpr int kRounds = ceil_div(Count, kThreads);
  const unsigned thread = threadIdx.y * kBlockWidth + threadIdx.x;
  Group<unsigned, 4> loaded[kRounds];
#pragma unroll
  for (int round = 0; round < kRounds; ++round) {
    const unsigned n = min(round * kThreads + thread, Count - 1);
    loaded[round] = load_words<4>(in, x + 16 * (n % kGroups), y + n / kGroups);
  }
#pragma unroll
  for (int round = 0; round < kRounds; ++round) {
    if (round * kThreads + thread < Count) tile[round * kThreads + thread] = loaded[round];
  }
}

template <int Radius>
__global__ void convolve(Image<const uint8_t> in, Image<uint8_t> out) {
  __shared__ Group<unsigned, 4> tile[(kTileHeight + 2 * Radius) * kGroups];
  const int left = blockIdx.x * kTileWidth;
  const int top = blockIdx.y * kTileHeight;
  fill(tile, in, left - 16, top - Radius);
  __syncthreads();

  const int first = threadIdx.y * kRows;
  int sum[kRows][kPixels] = {};
#pragma unroll
  for (int r = 0; r < kRows + 2 * Radius; ++r) {
    const Line line = read_line(tile + (first + r) * kGroups);
#pragma unroll
    for (int j = 0; j <= 2 * Radius; ++j) {
      if (r - j >= 0 && r - j < kRows) add_mask_row<Radius>(sum[r - j], line, j);
    }
  }

  Group<unsigned, kWords> result[kRows];
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    for (int w = 0; w < kWords; ++w) {
      int* s = sum[row] + 4 * w;
      for (int p = 0; p < 4; ++p) s[p] = abs(s[p]) >> c_mask.shift;
      result[row].value[w] = pack_saturated(s[0], s[1], s[2], s[3]);
    }
  }
  const int x = left + kPixels * threadIdx.x;
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    const int y = top + first + row;
    if (y < out.height) store_words(out.row(y), x, out.width, result[row]);
  }
}

void prepare(const Mask& mask, int /*width*/, int /*height*/) {
  PackedMask packed{};
  for (int j = 0; j < kMaxSide; ++j) {
    std::memcpy(packed.row[0][j], mask.weight[j], kMaxSide);
    std::memcpy(reinterpret_cast<char*>(packed.row[1][j]) + 1, mask.weight[j], kMaxSide);
  }
  packed.shift = mask.shift;
  CUDA_CHECK(cudaMemcpyToSymbol(c_mask, &packed, sizeof packed));
}

void launch(Image<const uint8_t> in, Image<uint8_t> out, int radius) {
  const dim3 grid(ceil_div(out.width, kTileWidth), ceil_div(out.height, kTileHeight));
  const dim3 block(kBlockWidth, kBlockHeight);
  if (radius == 1) convolve<1><<<grid, block>>>(in, out);
  if (radius == 2) convolve<2><<<grid, block>>>(in, out);
  if (radius == 3) convolve<3><<<grid, block>>>(in, out);
  if (radius == 4) convolve<4><<<grid, block>>>(in, out);
}
