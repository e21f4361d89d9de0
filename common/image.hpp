// Image and Volume describe arrays in device memory. Each holds only a pointer and some sizes, and
// does not own the memory, so you can pass it to a kernel by value.
//
// Every row starts at an address that is a multiple of 16. `pitch` is the number of bytes from the
// start of one row to the start of the next. The unused bytes after a row are its padding. The
// padding holds garbage. You may read it, but you must not write to it.
//
// A function that is marked `__host__ __device__` can be called both on the CPU and in a kernel.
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

  // Returns a pointer to the first element of row y.
  __host__ __device__ T* row(int y) const {
    using Byte = std::conditional_t<std::is_const_v<T>, const char, char>;
    return reinterpret_cast<T*>(reinterpret_cast<Byte*>(data) + std::ptrdiff_t{y} * pitch);
  }
  // Returns the element in column x of row y. It does not check that the element exists.
  __host__ __device__ T& at(int x, int y) const { return row(y)[x]; }
  // Returns whether the image has an element in column x of row y.
  __host__ __device__ bool contains(int x, int y) const {
    return x >= 0 && x < width && y >= 0 && y < height;
  }
  // Converts an Image<T> to an Image<const T>, which can only be read.
  template <class U, class = std::enable_if_t<std::is_same_v<U, const T>>>
  __host__ __device__ operator Image<U>() const {
    return {data, width, height, pitch};
  }
};

// A Volume is `depth` images, stored one after another with no gap. Elements that are neighbours
// along x are next to each other in memory, and neighbours along z are the furthest apart.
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

// Divides and rounds up, which gives the number of pieces of `size` that cover `total`. For
// example, ceil_div(10, 4) is 3.
__host__ __device__ constexpr int ceil_div(int total, int size) {
  return (total + size - 1) / size;
}
