// Step 3: each row of a tile is padded by 16 bytes, so the rows of a fragment use different banks.
#include <mma.h>

#include "async_copy.cuh"
#include "problem.hpp"

namespace wmma = nvcuda::wmma;
using FragmentOfA = wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>;
using FragmentOfB = wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major>;
using Sums = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

constexpr int kEach = 4;       // fragments per warp, down and across
constexpr int kThreads = 128;  // The block's four warps are arranged 2x2.
constexpr int kTile = 2 * kEach * 16;
constexpr int kDepth = 32;  // the length of a tile along k
constexpr int kPadding = 8;

struct Tiles {
  alignas(32) half a[kTile][kDepth + kPadding];
  alignas(32) half b[kDepth][kTile + kPadding];
};

// Starts to copy part of a matrix to a tile, 8 halves at a time. Elements outside the matrix become
// zero.
template <int Rows, int Pitch>
__device__ void start_tile(half (&tile)[Rows][Pitch], Image<const half> matrix, int left, int top) {
  constexpr int kColumns = Pitch - kPadding;
#pragma unroll
  for (int first = 0; first < Rows * kColumns; first += 8 * kThreads) {
    const int x = (first + 8 * threadIdx.x) % kColumns;
    const int y = (first + 8 * threadIdx.x) / kColumns;
    const bool inside = matrix.contains(left + x, top + y);
    start_copy(&tile[y][x], inside ? &matrix.at(left + x, top + y) : matrix.data, inside);
  }
}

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
  // There are two pairs of tiles. One pair is being filled while the other is multiplied.
  __shared__ Tiles tiles[2];
  const auto start_tiles = [&](int start) {
    start_tile(tiles[start / kDepth % 2].a, a, start, top);
    start_tile(tiles[start / kDepth % 2].b, b, left, start);
    end_batch_of_copies();
  };
  start_tiles(0);
  for (int start = 0; start < a.width; start += kDepth) {
    wait_for_copies<0>();
    __syncthreads();
    if (start + kDepth < a.width) start_tiles(start + kDepth);

    const Tiles& ready = tiles[start / kDepth % 2];
#pragma unroll
    for (int k = 0; k < kDepth; k += 16) {
      FragmentOfA from_a[kEach];
      FragmentOfB from_b[kEach];
      for (int i = 0; i < kEach; ++i) {
        wmma::load_matrix_sync(from_a[i], &ready.a[y + 16 * i][k], kDepth + kPadding);
        wmma::load_matrix_sync(from_b[i], &ready.b[k][x + 16 * i], kTile + kPadding);
      }
      for (int j = 0; j < kEach; ++j) {
        for (int i = 0; i < kEach; ++i)
          wmma::mma_sync(sums[j][i], from_a[j], from_b[i], sums[j][i]);
      }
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
