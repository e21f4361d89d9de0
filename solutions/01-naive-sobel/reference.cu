// The reference: each thread computes 16 pixels in each of 2 rows, and moves 16 bytes per load or
// store. The pixels stay packed in words, and one dp4a instruction (dot4) applies a whole row of
// the mask. So few instructions are left that the speed of memory is the only limit.
#include <cstring>

#include "bytes.cuh"
#include "problem.hpp"

constexpr int kBlockWidth = 64;
constexpr int kBlockHeight = 4;
constexpr int kWords = 4;
constexpr int kPixels = 4 * kWords;
constexpr int kRows = 2;

// Each row of the mask is packed into one word, as three weights and a zero.
__constant__ unsigned c_mask_row[3];

// A strip holds a thread's pixels of one row, with the word before them and the word after them.
struct Strip {
  unsigned word[kWords + 2];
};

__device__ Strip load_strip(Image<const uint8_t> in, int x, int y) {
  const Group<unsigned, kWords> own = load_words<kWords>(in, x, y);
  Strip strip{};
  strip.word[0] = load_words<1>(in, x - 4, y).value[0];
  for (int w = 0; w < kWords; ++w) strip.word[w + 1] = own.value[w];
  strip.word[kWords + 1] = load_words<1>(in, x + kPixels, y).value[0];
  return strip;
}

// The result for the thread's pixel p, before it is limited to 255.
__device__ int magnitude(const Strip* rows, int p) {
  const int first = p + 3;  // The pixel's left neighbour is this byte of the strip.
  int sum = 0;
  for (int j = 0; j < 3; ++j) {
    const unsigned* word = rows[j].word + first / 4;
    sum = dot4(bytes_at(word[0], word[1], first % 4), c_mask_row[j], sum);
  }
  return abs(sum);
}

__global__ void sobel(Image<const uint8_t> in, Image<uint8_t> out) {
  const int x = (blockIdx.x * kBlockWidth + threadIdx.x) * kPixels;
  const int top = (blockIdx.y * kBlockHeight + threadIdx.y) * kRows;
  if (x >= out.width || top >= out.height) return;

  // Every load is issued before the first value is needed, so the loads are in flight together.
  Strip strips[kRows + 2];
#pragma unroll
  for (int r = 0; r < kRows + 2; ++r) strips[r] = load_strip(in, x, top + r - 1);

#pragma unroll
  for (int r = 0; r < kRows; ++r) {
    const Strip* rows = strips + r;
    Group<unsigned, kWords> result{};
#pragma unroll
    for (int w = 0; w < kWords; ++w) {
      result.value[w] = pack_saturated(magnitude(rows, 4 * w), magnitude(rows, 4 * w + 1),
                                       magnitude(rows, 4 * w + 2), magnitude(rows, 4 * w + 3));
    }
    if (top + r < out.height) store_words(out.row(top + r), x, out.width, result);
  }
}

void prepare(const Mask& mask, int /*width*/, int /*height*/) {
  unsigned rows[3] = {};
  for (int j = 0; j < 3; ++j) std::memcpy(&rows[j], mask.weight[j], sizeof mask.weight[j]);
  CUDA_CHECK(cudaMemcpyToSymbol(c_mask_row, rows, sizeof rows));
}

void launch(Image<const uint8_t> in, Image<uint8_t> out) {
  const dim3 grid(ceil_div(out.width, kBlockWidth * kPixels),
                  ceil_div(out.height, kBlockHeight * kRows));
  sobel<<<grid, dim3(kBlockWidth, kBlockHeight)>>>(in, out);
}
