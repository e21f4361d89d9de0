// Sums over the 32 lanes of a warp. All 32 lanes must make each call together.
//
// They are built from shuffles, which are instructions that let a lane read a value from another
// lane. The first argument of a shuffle has one bit for each lane that takes part.
#pragma once

constexpr unsigned kAllLanes = 0xFFFFFFFF;

// Returns the sum of all the lanes' values, to every lane. __shfl_xor_sync gives each lane the
// value of lane number `lane ^ distance`, so the lanes swap values in pairs.
template <class T>
__device__ T warp_sum(T value) {
#pragma unroll
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_xor_sync(kAllLanes, value, distance);
  return value;
}

// Returns the sum of this lane's value and the values of all the lanes before it. __shfl_up_sync
// gives each lane the value of lane number `lane - distance`. The block's width must be a multiple
// of 32.
template <class T>
__device__ T warp_scan(T value) {
#pragma unroll
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    const T before = __shfl_up_sync(kAllLanes, value, distance);
    if (threadIdx.x % 32 >= distance) value += before;
  }
  return value;
}
