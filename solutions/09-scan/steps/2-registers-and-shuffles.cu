// Step 2: each thread scans 8 values in its registers, and each warp scans its threads' sums with
// shuffles. Only the warps' sums go through shared memory, so one barrier is enough.
#include "problem.hpp"
#include "warp.cuh"
#include "wide.cuh"

constexpr int kThreads = 512;
constexpr int kPerThread = 8;
constexpr int kTile = kThreads * kPerThread;

// A run is the consecutive values that belong to one thread.
struct Run {
  unsigned value[kPerThread];
};

// Scans one tile, and returns this thread's run of the result. The last value of the last thread is
// the tile's total.
__device__ Run scan_tile(const unsigned* in, int n, int tile) {
  __shared__ unsigned of_warp[kThreads / 32];
  const int start = tile * kTile + threadIdx.x * kPerThread;
  Run run{};
  unsigned own = 0;  // the sum of this thread's values so far
#pragma unroll
  for (int k = 0; k < kPerThread; k += 4) {
    const Group<unsigned, 4> group = load_group_or_zeros<4>(in, start + k, n);
    for (int i = 0; i < 4; ++i) run.value[k + i] = own += group.value[i];
  }
  const unsigned in_warp = warp_scan(own);
  if (threadIdx.x % 32 == 31) of_warp[threadIdx.x / 32] = in_warp;
  __syncthreads();

  // Add the sums of the earlier lanes of this warp, and of the earlier warps.
  unsigned before = in_warp - own;
  for (unsigned warp = 0; warp < threadIdx.x / 32; ++warp) before += of_warp[warp];
  for (unsigned& value : run.value) value += before;
  return run;
}

// Adds `before` to each value of this thread's run, and stores the run.
__device__ void store_run(unsigned* out, int n, int tile, const Run& run, unsigned before) {
#pragma unroll
  for (int k = 0; k < kPerThread; k += 4) {
    Group<unsigned, 4> group{};
    for (int i = 0; i < 4; ++i) group.value[i] = before + run.value[k + i];
    store_group(out, tile * kTile + threadIdx.x * kPerThread + k, n, group);
  }
}

__global__ void scan_tiles(const unsigned* in, unsigned* out, int n, unsigned* totals) {
  const Run run = scan_tile(in, n, blockIdx.x);
  store_run(out, n, blockIdx.x, run, 0);
  if (threadIdx.x == kThreads - 1) totals[blockIdx.x] = run.value[kPerThread - 1];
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
  launch(scratch, scratch, tiles,
         scratch + 4 * ceil_div(tiles, 4));  // Wide loads need a multiple of 4.
  add_totals<<<tiles - 1, kThreads>>>(out, n, scratch);
}
