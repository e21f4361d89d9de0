// The tensor-core instructions that the wmma functions are built from. With these, you know which
// lane holds which element. All 32 lanes of a warp must make each call together.
//
// The instructions work on pieces of 8x8 halves. A piece takes one register in each lane. Lane n
// holds two neighbouring halves of row n / 4, starting at column 2 * (n % 4). For example, lane 6
// holds columns 4 and 5 of row 1.
#pragma once

#include <cuda_fp16.h>

// A square of 16x16 halves consists of four pieces, in this order: top left, bottom left, top right
// and bottom right.
struct Square {
  unsigned piece[4];
};

// Loads a square from shared memory, with the instruction ldmatrix. Lane n passes the address of
// the 8 halves of row n % 16 that start at column 8 * (n / 16).
__device__ inline Square load_square(const half* address) {
  Square square{};
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(square.piece[0]), "=r"(square.piece[1]), "=r"(square.piece[2]),
                 "=r"(square.piece[3])
               : "r"(static_cast<unsigned>(__cvta_generic_to_shared(address))));
  return square;
}

// Works like load_square, but transposes each piece. Load the right-hand matrix of a product with
// this function.
__device__ inline Square load_transposed_square(const half* address) {
  Square square{};
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(square.piece[0]), "=r"(square.piece[1]), "=r"(square.piece[2]),
                 "=r"(square.piece[3])
               : "r"(static_cast<unsigned>(__cvta_generic_to_shared(address))));
  return square;
}

// Computes sums += a * b, with the instruction mma.sync. `b` has 16 rows and 8 columns, and is
// given as two transposed pieces. Lane n gets four sums. The first two are in row n / 4, starting
// at column 2 * (n % 4), and the other two are 8 rows below them.
__device__ inline void multiply_add(float (&sums)[4], const Square& a, const unsigned* b) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, "
      "%9}, {%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a.piece[0]), "r"(a.piece[1]), "r"(a.piece[2]), "r"(a.piece[3]), "r"(b[0]), "r"(b[1]));
#else
  // On older GPUs, one instruction covers only 8 of the 16 rows of `b`.
  for (int k = 0; k < 2; ++k) {
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, "
        "%1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(a.piece[2 * k]), "r"(a.piece[2 * k + 1]), "r"(b[k]));
  }
#endif
}
