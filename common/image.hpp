// Thin views of pitched device memory. They own nothing, so pass them to kernels by value.
//
// Every row starts on a 16-byte boundary, and `pitch` is the distance between rows in bytes. The
// padding after a row's last element holds garbage: you may read it, and must not write it.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

template <class T>
struct Image {
  T* data;
  int width;
  int height;
  int pitch;

  __host__ __device__ T* row(int y) const {
    using Byte = std::conditional_t<std::is_const_v<T>, const char, char>;
    return reinterpret_cast<T*>(reinterpret_cast<Byte*>(data) + std::ptrdiff_t{y} * pitch);
  }
  __host__ __device__ T& at(int x, int y) const { return row(y)[x]; }
  __host__ __device__ bool contains(int x, int y) const {
    return x >= 0 && x < width && y >= 0 && y < height;
  }
  // A view that may write serves wherever one that only reads is asked for.
  template <class U, class = std::enable_if_t<std::is_same_v<U, const T>>>
  __host__ __device__ operator Image<U>() const {
    return {data, width, height, pitch};
  }
};

// `depth` images, one after the other with no gap: x is the fastest dimension, z the slowest.
template <class T>
struct Volume {
  T* data;
  int width;
  int height;
  int depth;
  int pitch;

  __host__ __device__ T* row(int y, int z) const {
    return Image<T>{data, width, height * depth, pitch}.row(z * height + y);
  }
  __host__ __device__ T& at(int x, int y, int z) const { return row(y, z)[x]; }
  template <class U, class = std::enable_if_t<std::is_same_v<U, const T>>>
  __host__ __device__ operator Volume<U>() const {
    return {data, width, height, depth, pitch};
  }
};

// How many pieces of `size` it takes to cover `total`.
__host__ __device__ constexpr int ceil_div(int total, int size) {
  return (total + size - 1) / size;
}
