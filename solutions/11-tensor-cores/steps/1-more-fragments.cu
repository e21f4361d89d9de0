// Step 1: each warp computes 4x4 fragments, so 8 loads of fragments serve 16 products.
#include <mma.h>

#include "problem.hpp"

namespace wmma = nvcuda::wmma;
using FragmentOfA = wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>;
using FragmentOfB = wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major>;
using Sums = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

constexpr int kEach = 4;       // fragments per warp, down and across
constexpr int kThreads = 128;  // The block's four warps are arranged 2x2.
constexpr int kTile = 2 * kEach * 16;

__global__ void __launch_bounds__(kThreads)
    multiply(Image<const half> a, Image<const half> b, Image<float> c) {
  const int left = blockIdx.x * kTile;
  const int top = blockIdx.y * kTile;
  const int x = threadIdx.x / 32 % 2 * kEach * 16;
  const int y = threadIdx.x / 64 * kEach * 16;

  Sums sums[kEach][kEach];
  for (auto& row : sums) {
    for (Sums& fragment : row) wmma::fill_fragment(fragment, 0);
  }
  for (int k = 0; k < a.width; k += 16) {
    FragmentOfA from_a[kEach];
    FragmentOfB from_b[kEach];
    // A fragment past the edge is replaced by the last one. Its sums are never stored.
    for (int i = 0; i < kEach; ++i) {
      wmma::load_matrix_sync(from_a[i], &a.at(k, min(top + y + 16 * i, a.height - 16)),
                             a.pitch / sizeof(half));
      wmma::load_matrix_sync(from_b[i], &b.at(min(left + x + 16 * i, b.width - 16), k),
                             b.pitch / sizeof(half));
    }
    for (int j = 0; j < kEach; ++j) {
      for (int i = 0; i < kEach; ++i) wmma::mma_sync(sums[j][i], from_a[j], from_b[i], sums[j][i]);
    }
  }
#pragma unroll
  for (int j = 0; j < kEach; ++j) {
    for (int i = 0; i < kEach; ++i) {
      const int column = left + x + 16 * i;
      const int row = top + y + 16 * j;
      if (c.contains(column, row))
        wmma::store_matrix_sync(&c.at(column, row), sums[j][i], c.pitch / sizeof(float),
                                wmma::mem_row_major);
    }
  }
}

void prepare(int /*m*/, int /*n*/, int /*k*/) {}

void launch(Image<const half> a, Image<const half> b, Image<float> c) {
  multiply<<<dim3(ceil_div(c.width, kTile), ceil_div(c.height, kTile)), kThreads>>>(a, b, c);
}
