// This is correct but slow. Each warp computes one 16x16 fragment of `c`, and loads the fragments
// of `a` and `b` directly from global memory.
#include <mma.h>

#include "problem.hpp"

namespace wmma = nvcuda::wmma;
using FragmentOfA = wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>;
using FragmentOfB = wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major>;
using Sums = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

constexpr int kWarps = 4;  // warps per block, whose fragments lie side by side

__global__ void multiply(Image<const half> a, Image<const half> b, Image<float> c) {
  const int x = 16 * (blockIdx.x * kWarps + threadIdx.x / 32);
  const int y = 16 * blockIdx.y;
  if (!c.contains(x, y)) return;  // All the lanes of a warp agree on this.

  Sums sums;
  wmma::fill_fragment(sums, 0);
  for (int k = 0; k < a.width; k += 16) {
    FragmentOfA from_a;
    FragmentOfB from_b;
    wmma::load_matrix_sync(from_a, &a.at(k, y), a.pitch / sizeof(half));
    wmma::load_matrix_sync(from_b, &b.at(x, k), b.pitch / sizeof(half));
    wmma::mma_sync(sums, from_a, from_b, sums);
  }
  wmma::store_matrix_sync(&c.at(x, y), sums, c.pitch / sizeof(float), wmma::mem_row_major);
}

void prepare(int /*m*/, int /*n*/, int /*k*/) {}

void launch(Image<const half> a, Image<const half> b, Image<float> c) {
  multiply<<<dim3(ceil_div(c.width, 16 * kWarps), c.height / 16), 32 * kWarps>>>(a, b, c);
}
