// This scans in one pass. Each block waits for the block before it, as textbooks often show.
#include "problem.hpp"
#include "warp.cuh"

constexpr int kTile = 1024;

__global__ void scan(const unsigned* in, unsigned* out, int n, unsigned* flags, unsigned* sums) {
  __shared__ unsigned tile;
  __shared__ unsigned of_warp[32];
  __shared__ unsigned before;
  if (threadIdx.x == 0) tile = atomicAdd(flags, 1);
  __syncthreads();
  const int i = tile * kTile + threadIdx.x;
  unsigned sum = warp_scan(i < n ? in[i] : 0);
  if (threadIdx.x % 32 == 31) of_warp[threadIdx.x / 32] = sum;
  __syncthreads();
  sum += warp_sum(threadIdx.x % 32 < threadIdx.x / 32 ? of_warp[threadIdx.x % 32] : 0);
  if (threadIdx.x == kTile - 1) {
    while (tile > 0 && atomicAdd(&flags[tile], 0) == 0) {
    }
    __threadfence();
    before = tile > 0 ? sums[tile - 1] : 0;
    sums[tile] = before + sum;
    __threadfence();
    atomicAdd(&flags[tile + 1], 1);
  }
  __syncthreads();
  if (i < n) out[i] = before + sum;
}

void prepare(int /*n*/) {}

void launch(const unsigned* in, unsigned* out, int n, unsigned* scratch) {
  const int tiles = ceil_div(n, kTile);
  CUDA_CHECK(cudaMemset(scratch, 0, (tiles + 1) * sizeof(unsigned)));
  scan<<<tiles, kTile>>>(in, out, n, scratch, scratch + tiles + 1);
}
