// This is correct but slow. Each thread takes one pixel, and adds 1 to its bin in global memory.
#include "problem.hpp"

constexpr int kThreads = 256;

__global__ void count_pixels(Image<const uint8_t> in, unsigned* bins) {
  const int x = blockIdx.x * kThreads + threadIdx.x;
  const int y = blockIdx.y;
  if (in.contains(x, y)) atomicAdd(&bins[in.at(x, y)], 1);
}

void prepare(int /*width*/, int /*height*/) {}

void launch(Image<const uint8_t> in, unsigned* bins) {
  CUDA_CHECK(cudaMemsetAsync(bins, 0, kBins * sizeof(unsigned)));
  count_pixels<<<dim3(ceil_div(in.width, kThreads), in.height), kThreads>>>(in, bins);
}
