// Byte pixels handled four to a 32-bit word. The leftmost pixel is the word's lowest byte.
#pragma once

#include "wide.cuh"

__device__ inline int byte_of(unsigned word, int index) {
  return static_cast<int>((word >> (8 * index)) & 0xFFU);
}

// The four bytes that start `offset` bytes (0 to 3) into the pair of words.
__device__ inline unsigned bytes_at(unsigned left, unsigned right, int offset) {
  return offset == 0 ? left : __funnelshift_r(left, right, 8 * offset);
}

// sum + the dot product of four unsigned bytes with four signed bytes, in one instruction.
// CUDA's __dp4a has no overload for mixed signs, so this asks for it in PTX.
__device__ inline int dot4(unsigned pixels, unsigned weights, int sum) {
  asm("dp4a.u32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(pixels), "r"(weights));
  return sum;
}

// Clamps four values to 0..255 and packs them, in two instructions.
__device__ inline unsigned pack_saturated(int a, int b, int c, int d) {
  unsigned high = 0;
  unsigned word = 0;
  asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, 0;" : "=r"(high) : "r"(d), "r"(c));
  asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(b), "r"(a), "r"(high));
  return word;
}

// 4 * N pixels from (x, y) in one load, with zero for any outside the image. x must be a
// multiple of 4 * N.
template <int N>
__device__ Group<unsigned, N> load_words(Image<const uint8_t> image, int x, int y) {
  Group<unsigned, N> words{};
  if (image.contains(x, y)) words = *reinterpret_cast<const Group<unsigned, N>*>(&image.at(x, y));
#pragma unroll
  for (int i = 0; i < N; ++i) {
    const int padding = max(x + 4 * (i + 1) - image.width, 0);
    words.value[i] &= __funnelshift_rc(~0U, 0U, 8 * padding);
  }
  return words;
}

// Stores the bytes of `words` that lie before `width`. x must be a multiple of 4 * N.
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
