// The reference loads 16 bytes at a time, and uses shuffles instead of a tree in shared memory. It
// needs only one launch, because the block that finishes last adds up the sums of all the blocks.
#include <algorithm>

#include "problem.hpp"
#include "warp.cuh"
#include "wide.cuh"

constexpr int kThreads = 512;
constexpr int kLoads = 4;                     // loads that a thread has in flight at once
constexpr int kTile = 4 * kLoads * kThreads;  // values that a block takes at a time
constexpr int kBlocksPerMultiprocessor = 4;

static int most_blocks;
__device__ unsigned blocks_finished;

// Returns the sum of all the block's values to thread 0. Each warp adds up its own values, and the
// first warp then adds up the warps' sums.
__device__ float block_sum(float value) {
  __shared__ float of_warp[kThreads / 32];
  value = warp_sum(value);
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x >= 32) return 0;
  return warp_sum(threadIdx.x < kThreads / 32 ? of_warp[threadIdx.x] : 0);
}

__global__ void __launch_bounds__(kThreads)
    sum_all(const float* in, int n, float* sums, float* sum) {
  float own = 0;
  int start = blockIdx.x * kTile;
  for (; start + kTile <= n; start += gridDim.x * kTile) {
#pragma unroll
    for (int k = 0; k < kLoads; ++k) {
      const Group<float, 4> group = load_group<4>(in, start + 4 * (k * kThreads + threadIdx.x));
      for (const float value : group.value) own += value;
    }
  }
  // One block may be left with a tile that is not full.
  for (int i = start + threadIdx.x; i < n; i += kThreads) own += in[i];
  own = block_sum(own);

  __shared__ bool is_last;
  if (threadIdx.x == 0) {
    sums[blockIdx.x] = own;
    __threadfence();  // A block that sees the new count must also see this block's sum.
    // atomicInc returns the old count. After the last block, it resets the count to 0.
    is_last = atomicInc(&blocks_finished, gridDim.x - 1) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (!is_last) return;

  // Only the last block gets here, and every block's sum has been stored by now.
  own = 0;
  for (unsigned i = threadIdx.x; i < gridDim.x; i += kThreads) own += sums[i];
  own = block_sum(own);
  if (threadIdx.x == 0) *sum = own;
}

void prepare(int /*n*/) {
  CUDA_CHECK(cudaDeviceGetAttribute(&most_blocks, cudaDevAttrMultiProcessorCount, 0));
  most_blocks *= kBlocksPerMultiprocessor;
}

void launch(const float* in, int n, float* scratch, float* sum) {
  sum_all<<<std::min(ceil_div(n, kTile), most_blocks), kThreads>>>(in, n, scratch, sum);
}
