// This calls CUB's DeviceHistogram::HistogramEven.
#include <cub/device/device_histogram.cuh>

#include "problem.hpp"

constexpr size_t kWorkBytes = 16 << 20;
static void* work;

void prepare(int /*width*/, int /*height*/) {
  if (work == nullptr) CUDA_CHECK(cudaMalloc(&work, kWorkBytes));
}

void launch(Image<const uint8_t> in, unsigned* bins) {
  size_t bytes = kWorkBytes;
  CUDA_CHECK(cub::DeviceHistogram::HistogramEven(work, bytes, in.data, bins, kBins + 1, 0, kBins,
                                                 in.width, in.height, in.pitch));
}
