// Each block writes its own histogram, and a second kernel adds them up with no atomics.
#include <algorithm>

#include "problem.hpp"

constexpr int kMostBlocks = 1024;
__device__ unsigned partial[kMostBlocks][kBins];

__global__ void count_rows(Image<const uint8_t> in) {
  __shared__ unsigned own[kBins];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int y = blockIdx.x; y < in.height; y += gridDim.x) {
    for (int x = threadIdx.x; x < in.width; x += kBins) atomicInc(&own[in.at(x, y)], ~0U);
  }
  __syncthreads();
  partial[blockIdx.x][threadIdx.x] = own[threadIdx.x];
}

__global__ void add_up(int blocks, unsigned* bins) {
  const int bin = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned total = 0;
  for (int block = 0; block < blocks; ++block) total += partial[block][bin];
  bins[bin] = total;
}

void prepare(int /*width*/, int /*height*/) {}

void launch(Image<const uint8_t> in, unsigned* bins) {
  const int blocks = std::min(in.height, kMostBlocks);
  count_rows<<<blocks, kBins>>>(in);
  add_up<<<kBins / 32, 32>>>(blocks, bins);
}
