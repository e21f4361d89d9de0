// This work-efficient scan is correct but slow. Each block scans one tile with a tree. The tiles'
// totals are then scanned in the same way, and a last kernel adds them to the tiles.
#include "problem.hpp"

constexpr int kThreads = 256;
constexpr int kTile = 2 * kThreads;

__global__ void scan_tiles(const unsigned* in, unsigned* out, int n, unsigned* totals) {
  __shared__ unsigned tile[kTile];
  const int start = blockIdx.x * kTile;
  for (int i = threadIdx.x; i < kTile; i += kThreads) tile[i] = start + i < n ? in[start + i] : 0;

  // Up the tree: compute the sums of 2 neighbouring values, then of 4, and so on.
  for (int d = 1; d < kTile; d *= 2) {
    __syncthreads();
    const int i = 2 * d * (threadIdx.x + 1) - 1;
    if (i < kTile) tile[i] += tile[i - d];
  }
  // Down the tree: add each finished running sum to the partial sum that is d places after it.
  for (int d = kTile / 4; d > 0; d /= 2) {
    __syncthreads();
    const int i = 2 * d * (threadIdx.x + 1) - 1;
    if (i + d < kTile) tile[i + d] += tile[i];
  }
  __syncthreads();

  for (int i = threadIdx.x; i < kTile; i += kThreads) {
    if (start + i < n) out[start + i] = tile[i];
  }
  if (threadIdx.x == 0) totals[blockIdx.x] = tile[kTile - 1];
}

// Adds the sum of all the earlier tiles to every element of a tile. The first tile needs nothing.
__global__ void add_totals(unsigned* out, int n, const unsigned* totals) {
  const int start = (blockIdx.x + 1) * kTile;
  const unsigned before = totals[blockIdx.x];
#pragma unroll
  for (int k = 0; k < kTile / kThreads; ++k) {
    const int i = start + k * kThreads + threadIdx.x;
    if (i < n) out[i] += before;
  }
}

void prepare(int /*n*/) {}

void launch(const unsigned* in, unsigned* out, int n, unsigned* scratch) {
  const int tiles = ceil_div(n, kTile);
  scan_tiles<<<tiles, kThreads>>>(in, out, n, scratch);
  if (tiles == 1) return;
  launch(scratch, scratch, tiles, scratch + tiles);
  add_totals<<<tiles - 1, kThreads>>>(out, n, scratch);
}
