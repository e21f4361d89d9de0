// This is correct but slow. Each block adds up 256 values in a tree. Further launches add up the
// blocks' sums in the same way, until only one sum is left.
#include "problem.hpp"

constexpr int kThreads = 256;

__global__ void sum_blocks(const float* in, int n, float* sums) {
  __shared__ float partial[kThreads];
  const unsigned t = threadIdx.x;
  const int i = blockIdx.x * kThreads + t;
  partial[t] = i < n ? in[i] : 0;
  __syncthreads();

  for (unsigned d = 1; d < blockDim.x; d *= 2) {
    if (t % (2 * d) == 0) partial[t] += partial[t + d];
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
