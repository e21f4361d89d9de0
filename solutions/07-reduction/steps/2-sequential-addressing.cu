// Step 2: each level adds the upper half of the values to the lower half, so neighbouring lanes use
// neighbouring banks.
#include "problem.hpp"

constexpr int kThreads = 256;

__global__ void sum_blocks(const float* in, int n, float* sums) {
  __shared__ float partial[kThreads];
  const unsigned t = threadIdx.x;
  const int i = blockIdx.x * kThreads + t;
  partial[t] = i < n ? in[i] : 0;
  __syncthreads();

  for (unsigned d = blockDim.x / 2; d > 0; d /= 2) {
    if (t < d) partial[t] += partial[t + d];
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
