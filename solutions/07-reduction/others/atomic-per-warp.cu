// Each warp adds its sum to the result with one atomic.
#include "problem.hpp"

__global__ void add_up(const float* in, int n, float* sum) {
  float own = 0;
  for (int k = 0; k < 64; ++k) {
    const int i = (blockIdx.x * 64 + k) * blockDim.x + threadIdx.x;
    if (i < n) own += in[i];
  }
  for (int d = 16; d > 0; d /= 2) own += __shfl_down_sync(~0U, own, d);
  if (threadIdx.x % 32 == 0) atomicAdd(sum, own);
}

void prepare(int /*n*/) {}

void launch(const float* in, int n, float* /*scratch*/, float* sum) {
  CUDA_CHECK(cudaMemsetAsync(sum, 0, sizeof(float)));
  add_up<<<ceil_div(n, 64 * 128), 128>>>(in, n, sum);
}
