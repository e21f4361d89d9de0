// Step 1: at each step, every thread adds the value that is d places before its own, and d doubles.
// This takes more additions than the tree, but only half as many steps, and it has no bank
// conflicts.
#include "problem.hpp"

constexpr int kThreads = 256;
constexpr int kTile = kThreads;

__global__ void scan_tiles(const unsigned* in, unsigned* out, int n, unsigned* totals) {
  // The steps use two copies in turn, so no thread overwrites a value that another still needs.
  __shared__ unsigned tile[2][kTile];
  const int t = threadIdx.x;
  const int i = blockIdx.x * kTile + t;
  unsigned sum = i < n ? in[i] : 0;
  int turn = 0;
#pragma unroll
  for (int d = 1; d < kTile; d *= 2) {
    tile[turn][t] = sum;
    __syncthreads();
    if (t >= d) sum += tile[turn][t - d];
    turn ^= 1;
  }
  if (i < n) out[i] = sum;
  if (t == kTile - 1) totals[blockIdx.x] = sum;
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
