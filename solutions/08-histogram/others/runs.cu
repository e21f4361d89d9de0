// Each thread moves down a column, and counts each run of equal pixels with one atomic.
#include "problem.hpp"

constexpr int kRows = 64;

__global__ void count_runs(Image<const uint8_t> in, unsigned* bins) {
  __shared__ int own[kBins];
  for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x) own[bin] = 0;
  __syncthreads();
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  int value = 0;
  int run = 0;
  for (int y = blockIdx.y * kRows; y < (blockIdx.y + 1) * kRows && in.contains(x, y); ++y) {
    if (in.at(x, y) != value) {
      atomicAdd(own + value, run);
      value = in.at(x, y);
      run = 0;
    }
    ++run;
  }
  atomicAdd(own + value, run);
  __syncthreads();
  for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x) {
    if (own[bin] > 0) atomicAdd(bins + bin, own[bin]);
  }
}

void prepare(int /*width*/, int /*height*/) {}

void launch(Image<const uint8_t> in, unsigned* bins) {
  CUDA_CHECK(cudaMemset(bins, 0, kBins * sizeof *bins));
  count_runs<<<dim3(ceil_div(in.width, 128), ceil_div(in.height, kRows)), 128>>>(in, bins);
}
