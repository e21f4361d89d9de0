// This takes three passes. Each warp adds up its part of the array, one thread scans those sums,
// and each warp then scans its part.
#include "problem.hpp"
#include "warp.cuh"

constexpr int kStretch = 8192;

__global__ void add_up(const unsigned* in, int n, unsigned* sums) {
  unsigned sum = 0;
  const int start = blockIdx.x * kStretch;
  for (int i = start + threadIdx.x; i < min(n, start + kStretch); i += 32) sum += in[i];
  sum = warp_sum(sum);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

__global__ void scan_sums(const unsigned* sums, int count, unsigned* before) {
  unsigned sum = 0;
  for (int i = 0; i < count; ++i) {
    before[i] = sum;
    sum += sums[i];
  }
}

__global__ void scan_stretch(const unsigned* in, unsigned* out, int n, const unsigned* before) {
  unsigned carry = before[blockIdx.x];
  const int start = blockIdx.x * kStretch;
  for (int first = start; first < min(n, start + kStretch); first += 32) {
    const int i = first + threadIdx.x;
    const unsigned sum = carry + warp_scan(i < n ? in[i] : 0);
    if (i < n) out[i] = sum;
    carry = __shfl_sync(kAllLanes, sum, 31);
  }
}

void prepare(int /*n*/) {}

void launch(const unsigned* in, unsigned* out, int n, unsigned* scratch) {
  const int count = ceil_div(n, kStretch);
  add_up<<<count, 32>>>(in, n, scratch);
  scan_sums<<<1, 1>>>(scratch, count, scratch + count);
  scan_stretch<<<count, 32>>>(in, out, n, scratch + count);
}
