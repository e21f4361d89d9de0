// This sums in doubles, in memory that it allocates itself. One thread finishes each block's sum.
#include "problem.hpp"

constexpr int kBlocks = 512;
constexpr int kThreads = 64;
__device__ double sums[kBlocks];

__global__ void first_pass(const float* in, int n) {
  __shared__ double own[kThreads];
  double total = 0;
  for (int i = blockIdx.x * kThreads + threadIdx.x; i < n; i += kBlocks * kThreads) total += in[i];
  own[threadIdx.x] = total;
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (int t = 1; t < kThreads; ++t) total += own[t];
  sums[blockIdx.x] = total;
}

__global__ void second_pass(float* sum) {
  double total = 0;
  for (const double part : sums) total += part;
  *sum = static_cast<float>(total);
}

void prepare(int /*n*/) {}

void launch(const float* in, int n, float* /*scratch*/, float* sum) {
  first_pass<<<kBlocks, kThreads>>>(in, n);
  second_pass<<<1, 1>>>(sum);
}
