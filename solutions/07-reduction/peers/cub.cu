// This calls CUB's DeviceReduce::Sum.
#include <cub/device/device_reduce.cuh>

#include "problem.hpp"

void prepare(int /*n*/) {}

void launch(const float* in, int n, float* scratch, float* sum) {
  size_t bytes = scratch_length(n) * sizeof(float);
  CUDA_CHECK(cub::DeviceReduce::Sum(scratch, bytes, in, sum, n));
}
