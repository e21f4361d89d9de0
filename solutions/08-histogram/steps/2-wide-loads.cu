// Step 2: each load reads 16 pixels, as four words.
#include "problem.hpp"
#include "wide.cuh"

constexpr int kThreads = kBins;
constexpr int kRows = 4;

__global__ void count_pixels(Image<const uint8_t> in, unsigned* bins) {
  __shared__ unsigned own[kBins];
  own[threadIdx.x] = 0;
  __syncthreads();

  const int top = blockIdx.x * kRows;
  for (int y = top; y < min(top + kRows, in.height); ++y) {
    int x = 16 * threadIdx.x;
    for (; x + 16 <= in.width; x += 16 * kThreads) {
      const auto words = load_group<4>(reinterpret_cast<const unsigned*>(in.row(y)), x / 4);
      for (int i = 0; i < 16; ++i) atomicAdd(&own[words.value[i / 4] >> (i % 4 * 8) & 0xFF], 1);
    }
    // At the end of the row, one thread may be left with fewer than 16 pixels.
    for (; x < in.width; ++x) atomicAdd(&own[in.at(x, y)], 1);
  }
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

void prepare(int /*width*/, int /*height*/) {}

void launch(Image<const uint8_t> in, unsigned* bins) {
  CUDA_CHECK(cudaMemsetAsync(bins, 0, kBins * sizeof(unsigned)));
  count_pixels<<<ceil_div(in.height, kRows), kThreads>>>(in, bins);
}
