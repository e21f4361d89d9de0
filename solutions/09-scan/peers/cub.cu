// This calls CUB's DeviceScan::InclusiveSum.
#include <cub/device/device_scan.cuh>

#include "problem.hpp"

void prepare(int /*n*/) {}

void launch(const unsigned* in, unsigned* out, int n, unsigned* scratch) {
  size_t bytes = scratch_length(n) * sizeof(unsigned);
  CUDA_CHECK(cub::DeviceScan::InclusiveSum(scratch, bytes, in, out, n));
}
