// Step 3: each thread adds up many values in a register, and the tree runs once, at the end.
#include <algorithm>

#include "problem.hpp"

constexpr int kThreads = 256;
constexpr int kPerThread = 32;  // the fewest values per thread, if the array is long enough
constexpr int kMostBlocks = 2048;

__global__ void sum_blocks(const float* in, int n, float* sums) {
  __shared__ float partial[kThreads];
  const unsigned t = threadIdx.x;
  float own = 0;
  for (int i = blockIdx.x * kThreads + t; i < n; i += gridDim.x * kThreads) own += in[i];
  partial[t] = own;
  __syncthreads();

  for (unsigned d = kThreads / 2; d > 0; d /= 2) {
    if (t < d) partial[t] += partial[t + d];
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = partial[0];
}

void prepare(int /*n*/) {}

void launch(const float* in, int n, float* scratch, float* sum) {
  const int blocks = std::min(ceil_div(n, kThreads * kPerThread), kMostBlocks);
  sum_blocks<<<blocks, kThreads>>>(in, n, scratch);
  sum_blocks<<<1, kThreads>>>(scratch, blocks, sum);
}
