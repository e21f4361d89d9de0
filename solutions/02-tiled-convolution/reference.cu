// The reference: the pixels stay packed in words, and one dp4a instruction (dot4 in bytes.cuh)
// applies four taps. From a mask of 7x7 up, the kernel is limited by how fast the GPU can run dp4a,
// and not by memory.
//
// The plan is the same as in step 2. A block computes 128x64 outputs, and each of its threads
// computes 8x8 of them:
//
//   1. The block copies its pixels and their halo to a tile in shared memory (fill).
//   2. Each thread reads its part of each row of the tile once (read_line).
//   3. It adds that part to every row of its outputs that needs it (add_mask_row).
//   4. It packs its sums into bytes, and stores 8 bytes at a time.
//
// Start reading at the kernel, convolve. The examples write a word as its four bytes, lowest first.
#include <cstring>

#include "bytes.cuh"
#include "problem.hpp"

constexpr int kBlockWidth = 16;  // in threads
constexpr int kBlockHeight = 8;
constexpr int kThreads = kBlockWidth * kBlockHeight;
constexpr int kWords = 2;            // words of output per thread, in each row
constexpr int kPixels = 4 * kWords;  // the same width, in pixels
constexpr int kRows = 8;             // rows of output per thread
constexpr int kTileWidth = kBlockWidth * kPixels;
constexpr int kTileHeight = kBlockHeight * kRows;
// A row of the tile is made of groups of 16 bytes, with one extra group on each side for the halo.
// The halo needs only 4 bytes, but a whole group keeps every 16-byte load aligned.
constexpr int kGroups = kTileWidth / 16 + 2;

// Each mask row is packed into words twice: as it is, and moved one byte to the right. Two
// neighbouring outputs can then use the same word of pixels. For example, with the weights a, b and
// c:
//
//   dot4([p0 p1 p2 p3], [a b c 0], 0) = a*p0 + b*p1 + c*p2, which is for the output at p1
//   dot4([p0 p1 p2 p3], [0 a b c], 0) = a*p1 + b*p2 + c*p3, which is for the output at p2
//
// So we need words of pixels that start only at every second byte, which saves shifts.
struct PackedMask {
  unsigned row[2][kMaxSide][ceil_div(kMaxSide + 1, 4)];  // [copy][row of the mask][word]
  int shift;
};
__constant__ PackedMask c_mask;

// A Line is the part of a tile row that one thread needs: its own 8 pixels, with the 4 before them
// and the 4 after them. If those bytes are numbered from 0 to 15, then
//
//   at[0] is [0 1 2 3], at[1] is [2 3 4 5], at[2] is [4 5 6 7], and so on.
struct Line {
  unsigned at[2 * kWords + 4];
};

// Reads this thread's Line from the row of the tile that starts at `groups`.
__device__ Line read_line(const Group<unsigned, 4>* groups) {
  // Words 0 to 3 of the row are halo, so thread 0's pixels start at word 4, and its Line at word 3.
  const unsigned* word = reinterpret_cast<const unsigned*>(groups) + 3 + threadIdx.x * kWords;
  Line line{};
#pragma unroll
  for (int w = 0; w < kWords + 2; ++w) {
    // An even entry is a word of the tile. An odd entry is the second half of that word, followed
    // by the first half of the next.
    line.at[2 * w] = word[w];
    line.at[2 * w + 1] = bytes_at(word[w], w <= kWords ? word[w + 1] : 0, 2);
  }
  return line;
}

// Applies row j of the mask to a Line, and adds the results to the sums of the thread's 8 pixels.
// The loops are unrolled, so the compiler works out every index, and only the calls of dot4 remain.
template <int Radius>
__device__ void add_mask_row(int (&sum)[kPixels], const Line& line, int j) {
#pragma unroll
  for (int p = 0; p < kPixels; ++p) {
    // Pixel p is byte 4 + p of the Line, so its first weight applies to byte `start`. If `start` is
    // odd, we begin one byte earlier, and use the copy of the mask that begins with a zero.
    const int start = 4 + p - Radius;
    // The 2 * Radius + 1 weights and that zero take this many words. Each further word of weights
    // needs the next four pixels, which are two entries further on in the Line.
#pragma unroll
    for (int k = 0; k < ceil_div(2 * Radius + 2, 4); ++k) {
      sum[p] = dot4(line.at[start / 2 + 2 * k], c_mask.row[start % 2][j][k], sum[p]);
    }
  }
}

// Copies the pixels from (x, y) on into the tile, one group of 16 bytes per load. The tile has more
// groups than the block has threads, so this takes several rounds. A thread issues all its loads
// before its first store, so that they are in flight together.
template <int Count>
__device__ void fill(Group<unsigned, 4> (&tile)[Count], Image<const uint8_t> in, int x, int y) {
  constexpr int kRounds = ceil_div(Count, kThreads);
  const unsigned thread = threadIdx.y * kBlockWidth + threadIdx.x;
  Group<unsigned, 4> loaded[kRounds];
#pragma unroll
  for (int round = 0; round < kRounds; ++round) {
    // In the last round, the spare threads load the last group again, and do not store it.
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
  // The tile's rows are stored one after another, with Radius rows of halo above and below.
  __shared__ Group<unsigned, 4> tile[(kTileHeight + 2 * Radius) * kGroups];
  const int left = blockIdx.x * kTileWidth;  // the position of the block's first output
  const int top = blockIdx.y * kTileHeight;
  fill(tile, in, left - 16, top - Radius);
  __syncthreads();

  const int first = threadIdx.y * kRows;  // the thread's first row, within the block
  int sum[kRows][kPixels] = {};
  // The thread's 8 output rows need 8 + 2 * Radius rows of the tile. Output row r - j uses row r
  // with row j of the mask, so each row is read once and serves several output rows.
#pragma unroll
  for (int r = 0; r < kRows + 2 * Radius; ++r) {
    const Line line = read_line(tile + (first + r) * kGroups);
#pragma unroll
    for (int j = 0; j <= 2 * Radius; ++j) {
      if (r - j >= 0 && r - j < kRows) add_mask_row<Radius>(sum[r - j], line, j);
    }
  }

  // Scale each sum, limit it to 255, and pack four results into each word.
  Group<unsigned, kWords> result[kRows];
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    for (int w = 0; w < kWords; ++w) {
      int* s = sum[row] + 4 * w;
      for (int p = 0; p < 4; ++p) s[p] = abs(s[p]) >> c_mask.shift;
      result[row].value[w] = pack_saturated(s[0], s[1], s[2], s[3]);
    }
  }
  // Store the rows that are inside the image. store_words leaves out any pixels past the width.
  const int x = left + kPixels * threadIdx.x;
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    const int y = top + first + row;
    if (y < out.height) store_words(out.row(y), x, out.width, result[row]);
  }
}

// Packs the two copies of the mask. The unused bytes stay zero, so the pixels there add nothing.
void prepare(const Mask& mask, int /*width*/, int /*height*/) {
  PackedMask packed{};
  for (int j = 0; j < kMaxSide; ++j) {
    std::memcpy(packed.row[0][j], mask.weight[j], kMaxSide);
    std::memcpy(reinterpret_cast<char*>(packed.row[1][j]) + 1, mask.weight[j], kMaxSide);
  }
  packed.shift = mask.shift;
  CUDA_CHECK(cudaMemcpyToSymbol(c_mask, &packed, sizeof packed));
}

// The radius is a template argument, so that the compiler can unroll the loops over the mask.
void launch(Image<const uint8_t> in, Image<uint8_t> out, int radius) {
  const dim3 grid(ceil_div(out.width, kTileWidth), ceil_div(out.height, kTileHeight));
  const dim3 block(kBlockWidth, kBlockHeight);
  if (radius == 1) convolve<1><<<grid, block>>>(in, out);
  if (radius == 2) convolve<2><<<grid, block>>>(in, out);
  if (radius == 3) convolve<3><<<grid, block>>>(in, out);
  if (radius == 4) convolve<4><<<grid, block>>>(in, out);
}
