// Helpers for images of bytes, which handle four pixels at a time in one 32-bit word. The leftmost
// pixel is in the word's lowest byte. The examples write a word as its four bytes, lowest first.
#pragma once

#include "wide.cuh"

// Returns one byte of a word. For example, byte_of([10 20 30 40], 2) is 30.
__device__ inline int byte_of(unsigned word, int index) {
  return static_cast<int>((word >> (8 * index)) & 0xFFU);
}

// Puts two words side by side, and returns the four bytes that start at `offset`, which is from 0
// to 3. The instruction that does this is called a funnel shift. For example,
//
//   bytes_at([10 20 30 40], [50 60 70 80], 3) is [40 50 60 70].
__device__ inline unsigned bytes_at(unsigned left, unsigned right, int offset) {
  return offset == 0 ? left : __funnelshift_r(left, right, 8 * offset);
}

// Multiplies four unsigned bytes by four signed bytes, and adds the four products to `sum`. This is
// the single instruction dp4a. For example,
//
//   dot4([10 20 30 40], [-1 0 1 0], 5) is 5 - 10 + 0 + 30 + 0 = 25.
//
// CUDA's function __dp4a cannot mix signed and unsigned bytes, so this is written in PTX, the GPU's
// assembly language.
__device__ inline int dot4(unsigned pixels, unsigned weights, int sum) {
  asm("dp4a.u32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(pixels), "r"(weights));
  return sum;
}

// Limits four values to the range 0 to 255, and packs them into a word, in two instructions. For
// example, pack_saturated(1, 2, 300, -5) is [1 2 255 0].
__device__ inline unsigned pack_saturated(int a, int b, int c, int d) {
  unsigned high = 0;
  unsigned word = 0;
  asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, 0;" : "=r"(high) : "r"(d), "r"(c));
  asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(b), "r"(a), "r"(high));
  return word;
}

// Loads the 4 * N pixels that start at (x, y) with one instruction. Any pixels outside the image
// are returned as zero. x must be a multiple of 4 * N.
template <int N>
__device__ Group<unsigned, N> load_words(Image<const uint8_t> image, int x, int y) {
  Group<unsigned, N> words{};
  if (image.contains(x, y)) words = *reinterpret_cast<const Group<unsigned, N>*>(&image.at(x, y));
#pragma unroll
  for (int i = 0; i < N; ++i) {
    // The last `padding` bytes of this word are past the end of the row, so they are set to zero.
    // __funnelshift_rc shifts the mask to the right, and gives zero for a shift of 32 bits or more.
    const int padding = max(x + 4 * (i + 1) - image.width, 0);
    words.value[i] &= __funnelshift_rc(~0U, 0U, 8 * padding);
  }
  return words;
}

// Stores `words` as the pixels that start at row[x], except for any pixels at or past `width`. x
// must be a multiple of 4 * N.
template <int N>
__device__ void store_words(uint8_t* row, int x, int width, const Group<unsigned, N>& words) {
  if (x + 4 * N <= width) {
    *reinterpret_cast<Group<unsigned, N>*>(row + x) = words;
    return;
  }
#pragma unroll
  for (int i = 0; i < 4 * N; ++i) {
    if (x + i < width) row[x + i] = byte_of(words.value[i / 4], i % 4);
  }
}
