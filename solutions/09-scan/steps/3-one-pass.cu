// Step 3: scan the array in a single pass. Each block publishes the sum of its own tile. It then
// looks back over the earlier tiles and adds up their sums, until it reaches a tile that has
// already published its running total.
#include "problem.hpp"
#include "warp.cuh"
#include "wide.cuh"

constexpr int kThreads = 512;
constexpr int kPerThread = 16;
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

// What a tile publishes for the later tiles. The status says which of the two sums is ready.
struct Message {
  volatile unsigned status;  // volatile makes a waiting loop load it again each time.
  unsigned own_sum;          // the sum of this tile alone
  unsigned sum_so_far;       // the running total: this tile and all the earlier ones
};
constexpr unsigned kNothingYet = 0;
constexpr unsigned kHasOwnSum = 1;
constexpr unsigned kHasSumSoFar = 2;

// Returns the sum of all the tiles before this one. A whole warp calls this, and each lane looks at
// a different tile.
__device__ unsigned look_back(Message* messages, int tile, unsigned own_sum, int lane) {
  if (lane == 0) {
    messages[tile].own_sum = own_sum;
    __threadfence();  // A block that sees the status must also see the sum.
    messages[tile].status = kHasOwnSum;
  }

  unsigned before = 0;
  unsigned finished = 0;  // Bit n is set if lane n has found a running total.
  for (int other = tile - 1 - lane; finished == 0; other -= 32) {
    unsigned status = other < 0 ? kHasSumSoFar : kNothingYet;
    while (status == kNothingYet) status = messages[other].status;
    __threadfence();
    finished = __ballot_sync(kAllLanes, status == kHasSumSoFar);
    // The nearest running total already includes all the tiles before it, so the lanes that look
    // further back add nothing. __ffs gives the position of the lowest set bit, counting from 1.
    if (other >= 0 && (finished == 0 || lane < __ffs(static_cast<int>(finished))))
      before += status == kHasSumSoFar ? messages[other].sum_so_far : messages[other].own_sum;
  }
  before = warp_sum(before);

  if (lane == 0) {
    messages[tile].sum_so_far = before + own_sum;
    __threadfence();  // The sum must come before the status here too.
    messages[tile].status = kHasSumSoFar;
  }
  return before;
}

__global__ void scan(const unsigned* in, unsigned* out, int n, unsigned* next_tile,
                     Message* messages) {
  __shared__ int tile;
  __shared__ unsigned before;
  // Tiles are handed out in the order in which blocks start, so all earlier tiles have been taken.
  if (threadIdx.x == 0) tile = atomicAdd(next_tile, 1);
  __syncthreads();

  const Run run = scan_tile(in, n, tile);
  // The last warp looks back. __shfl_sync gives all its lanes the tile's sum, which lane 31 has.
  if (threadIdx.x >= kThreads - 32) {
    const unsigned own_sum = __shfl_sync(kAllLanes, run.value[kPerThread - 1], 31);
    const unsigned sum = look_back(messages, tile, own_sum, threadIdx.x % 32);
    if (threadIdx.x == kThreads - 1) before = sum;
  }
  __syncthreads();
  store_run(out, n, tile, run, before);
}

void prepare(int /*n*/) {}

void launch(const unsigned* in, unsigned* out, int n, unsigned* scratch) {
  const int tiles = ceil_div(n, kTile);
  CUDA_CHECK(cudaMemsetAsync(scratch, 0, sizeof(unsigned) + tiles * sizeof(Message)));
  scan<<<tiles, kThreads>>>(in, out, n, scratch, reinterpret_cast<Message*>(scratch + 1));
}
