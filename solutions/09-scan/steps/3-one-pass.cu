// Step 3: a single pass. Each block publishes its tile's sum, and looks back over the sums of the
// tiles before it, until it meets one that already knows the sum of everything before it.
#include "problem.hpp"
#include "warp.cuh"
#include "wide.cuh"

constexpr int kThreads = 512;
constexpr int kPerThread = 16;
constexpr int kTile = kThreads * kPerThread;

// A thread's own values, which lie next to each other.
struct Run {
  unsigned value[kPerThread];
};

// Loads this thread's part of a tile, and scans the tile. The last thread's last value is its
// total.
__device__ Run scan_tile(const unsigned* in, int n, int tile) {
  __shared__ unsigned of_warp[kThreads / 32];
  const int start = tile * kTile + threadIdx.x * kPerThread;
  Run run{};
  unsigned own = 0;
#pragma unroll
  for (int k = 0; k < kPerThread; k += 4) {
    const Group<unsigned, 4> group = load_group_or_zeros<4>(in, start + k, n);
    for (int i = 0; i < 4; ++i) run.value[k + i] = own += group.value[i];
  }
  const unsigned in_warp = warp_scan(own);
  if (threadIdx.x % 32 == 31) of_warp[threadIdx.x / 32] = in_warp;
  __syncthreads();

  unsigned before = in_warp - own;
  for (unsigned warp = 0; warp < threadIdx.x / 32; ++warp) before += of_warp[warp];
  for (unsigned& value : run.value) value += before;
  return run;
}

__device__ void store_run(unsigned* out, int n, int tile, const Run& run, unsigned before) {
#pragma unroll
  for (int k = 0; k < kPerThread; k += 4) {
    Group<unsigned, 4> group{};
    for (int i = 0; i < 4; ++i) group.value[i] = before + run.value[k + i];
    store_group(out, tile * kTile + threadIdx.x * kPerThread + k, n, group);
  }
}

// What a tile has told the tiles after it. The status says which of the two sums can be read.
struct Message {
  volatile unsigned status;  // so that a loop that waits for it loads it every time
  unsigned own_sum;
  unsigned sum_so_far;  // of this tile and all before it
};
constexpr unsigned kNothingYet = 0;
constexpr unsigned kHasOwnSum = 1;
constexpr unsigned kHasSumSoFar = 2;

// A warp calls this, and looks at 32 tiles at a time. It returns the sum of all the tiles before
// this one.
__device__ unsigned look_back(Message* messages, int tile, unsigned own_sum, int lane) {
  if (lane == 0) {
    messages[tile].own_sum = own_sum;
    __threadfence();  // whoever sees the status must also see the sum
    messages[tile].status = kHasOwnSum;
  }

  unsigned before = 0;
  unsigned finished = 0;  // a bit for each lane that found a sum so far
  for (int other = tile - 1 - lane; finished == 0; other -= 32) {
    unsigned status = other < 0 ? kHasSumSoFar : kNothingYet;
    while (status == kNothingYet) status = messages[other].status;
    __threadfence();
    finished = __ballot_sync(kAllLanes, status == kHasSumSoFar);
    // The nearest sum so far covers all the tiles beyond it.
    if (other >= 0 && (finished == 0 || lane < __ffs(static_cast<int>(finished))))
      before += status == kHasSumSoFar ? messages[other].sum_so_far : messages[other].own_sum;
  }
  before = warp_sum(before);

  if (lane == 0) {
    messages[tile].sum_so_far = before + own_sum;
    __threadfence();  // and the same for this one
    messages[tile].status = kHasSumSoFar;
  }
  return before;
}

__global__ void scan(const unsigned* in, unsigned* out, int n, unsigned* next_tile,
                     Message* messages) {
  __shared__ int tile;
  __shared__ unsigned before;
  // Tiles are handed out in the order in which blocks start, so every earlier tile is under way.
  if (threadIdx.x == 0) tile = atomicAdd(next_tile, 1);
  __syncthreads();

  const Run run = scan_tile(in, n, tile);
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
