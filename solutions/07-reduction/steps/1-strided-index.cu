// Step 1: the lowest-numbered threads do each level's additions, so that a warp is either busy or
// idle as a whole.
#include "problem.hpp"

constexpr int kThreads = 256;

__global__ void sum_blocks(const float* in, int n, float* sums) {
  __shared__ float partial[kThreads];
  const unsigned t = threadIdx.x;
  const int i = blockIdx.x * kThreads + t;
  partial[t] = i < n ? in[i] : 0;
  __syncthreads();

  for (unsigned d = 1; d < blockDim.x; d *= 2) {
    const unsigned left = 2 * d * t;
    if (left < blockDim.x) partial[left] += partial[left + d];
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = partial[0];
}

void prepare(int /*n*/) {}

void launch(const float* in, int n, float* scratch, float* sum) {
  while (n > kThreads) {
    const int blocks = ceil_div(n, kThreads);
    sum_blocks<<<blocks, kThreads>>>(in, n, scratch);
    in = scratch;
    n = blocks;
    scratch += blocks;
  }
  sum_blocks<<<1, kThreads>>>(in, n, sum);
}
