// Sums over the 32 lanes of a warp. All of the lanes must make the call together.
#pragma once

constexpr unsigned kAllLanes = 0xFFFFFFFF;

// Every lane gets the sum of all the lanes' values.
template <class T>
__device__ T warp_sum(T value) {
#pragma unroll
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_xor_sync(kAllLanes, value, distance);
  return value;
}

// Each lane gets the sum of its own value and those of the lanes before it. The block's width must
// be a multiple of 32.
template <class T>
__device__ T warp_scan(T value) {
#pragma unroll
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    const T before = __shfl_up_sync(kAllLanes, value, distance);
    if (threadIdx.x % 32 >= distance) value += before;
  }
  return value;
}
