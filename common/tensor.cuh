// The instructions beneath wmma, whose layouts are documented. All the lanes of a warp must make
// each call together.
//
// They work on pieces of 8x8 halves. A piece takes one register in each lane: lane n has the two
// halves in row n / 4, from column 2 * (n % 4) on.
#pragma once

#include <cuda_fp16.h>

// A square of 16x16 halves: the top left piece, the bottom left, the top right and the bottom
// right.
struct Square {
  unsigned piece[4];
};

// Loads a square from shared memory. Lane n gives the address of the 8 halves in row n % 16, from
// column 8 * (n / 16) on.
__device__ inline Square load_square(const half* address) {
  Square square{};
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(square.piece[0]), "=r"(square.piece[1]), "=r"(square.piece[2]),
                 "=r"(square.piece[3])
               : "r"(static_cast<unsigned>(__cvta_generic_to_shared(address))));
  return square;
}

// The same, with each piece transposed, as the right-hand side of a product must be.
__device__ inline Square load_transposed_square(const half* address) {
  Square square{};
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(square.piece[0]), "=r"(square.piece[1]), "=r"(square.piece[2]),
                 "=r"(square.piece[3])
               : "r"(static_cast<unsigned>(__cvta_generic_to_shared(address))));
  return square;
}

// sums += a * b, where b has 16 rows and 8 columns, in two transposed pieces. Lane n has two sums
// in row n / 4, from column 2 * (n % 4) on, and the two that lie 8 rows below them.
__device__ inline void multiply_add(float (&sums)[4], const Square& a, const unsigned* b) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, "
      "%9}, {%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a.piece[0]), "r"(a.piece[1]), "r"(a.piece[2]), "r"(a.piece[3]), "r"(b[0]), "r"(b[1]));
#else
  // Older cards go only 8 deep at a time.
  for (int k = 0; k < 2; ++k) {
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, "
        "%1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(a.piece[2 * k]), "r"(a.piece[2 * k + 1]), "r"(b[k]));
  }
#endif
}
