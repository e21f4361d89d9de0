// Step 1: each block counts a few rows in its own bins in shared memory, and then adds those bins
// to the result.
#include "problem.hpp"

constexpr int kThreads = kBins;
constexpr int kRows = 4;

__global__ void count_pixels(Image<const uint8_t> in, unsigned* bins) {
  __shared__ unsigned own[kBins];
  own[threadIdx.x] = 0;
  __syncthreads();

  const int top = blockIdx.x * kRows;
  for (int y = top; y < min(top + kRows, in.height); ++y) {
    for (int x = threadIdx.x; x < in.width; x += kThreads) atomicAdd(&own[in.at(x, y)], 1);
  }
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

void prepare(int /*width*/, int /*height*/) {}

void launch(Image<const uint8_t> in, unsigned* bins) {
  CUDA_CHECK(cudaMemsetAsync(bins, 0, kBins * sizeof(unsigned)));
  count_pixels<<<ceil_div(in.height, kRows), kThreads>>>(in, bins);
}
