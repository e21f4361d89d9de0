// Several neighbouring elements in one load or store, and a hint for the cache.
#pragma once

#include "image.hpp"

// N elements, aligned so that the compiler moves them with one instruction. 16 bytes at most.
template <class T, int N>
struct alignas(sizeof(T) * N) Group {
  T value[N];
};

// row[x] to row[x + N - 1]. x must be a multiple of N. Past the row's end this reads padding.
template <int N, class T>
__device__ Group<T, N> load_group(const T* row, int x) {
  return *reinterpret_cast<const Group<T, N>*>(row + x);
}

// The same for an array that has no padding. Elements from `length` on are not read, and come as
// zero.
template <int N, class T>
__device__ Group<T, N> load_group_or_zeros(const T* array, int i, int length) {
  if (i + N <= length) return load_group<N>(array, i);
  Group<T, N> group{};
#pragma unroll
  for (int k = 0; k < N; ++k) {
    if (i + k < length) group.value[k] = array[i + k];
  }
  return group;
}

// Asks for the memory at `address` to be brought into the L2 cache, and does not wait for it.
__device__ inline void prefetch(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
}

// Stores the part of `group` that lies before `width`. x must be a multiple of N.
template <class T, int N>
__device__ void store_group(T* row, int x, int width, const Group<T, N>& group) {
  if (x + N <= width) {
    *reinterpret_cast<Group<T, N>*>(row + x) = group;
    return;
  }
#pragma unroll
  for (int i = 0; i < N; ++i) {
    if (x + i < width) row[x + i] = group.value[i];
  }
}
