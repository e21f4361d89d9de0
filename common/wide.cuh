// Helpers that load or store several neighbouring elements with one instruction, and one that loads
// data into the cache ahead of time.
#pragma once

#include "image.hpp"

// A Group holds N elements, of at most 16 bytes in total. It is aligned to its own size, so the
// compiler can move it with one instruction.
template <class T, int N>
struct alignas(sizeof(T) * N) Group {
  T value[N];
};

// Loads row[x] to row[x + N - 1]. x must be a multiple of N. If the group reaches past the end of
// the row, the extra elements come from the padding.
template <int N, class T>
__device__ Group<T, N> load_group(const T* row, int x) {
  return *reinterpret_cast<const Group<T, N>*>(row + x);
}

// Works like load_group, for an array that has no padding. Elements at or past `length` are not
// read, and are returned as zero.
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

// Asks for the memory at `address` to be brought into the L2 cache, and does not wait for it to
// arrive.
__device__ inline void prefetch(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
}

// Stores `group` as row[x] to row[x + N - 1], except for any elements at or past `width`. x must be
// a multiple of N.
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
