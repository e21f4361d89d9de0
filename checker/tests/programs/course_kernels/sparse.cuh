// Data for kernels that gather: random indices, and sparse matrices with rows of given lengths.
#pragma once

#include "../textbook/workbench.cuh"

template <class T>
T* on_device(const std::vector<T>& values) {
  T* array = nullptr;
  cudaMalloc(&array, values.size() * sizeof(T));
  cudaMemcpy(array, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return array;
}

template <class T>
T* random_below(size_t count, unsigned limit) {
  std::vector<T> values(count);
  uint64_t state = count + limit;
  for (T& value : values) {
    state = state * 6364136223846793005 + 1442695040888963407;
    value = static_cast<T>((state >> 33U) % limit);
  }
  return on_device(values);
}

struct Sparse {
  int rows;
  const int* starts;
  const int* columns;
  const float* values;
};

inline Sparse sparse_matrix(int rows, const std::function<int(int row)>& length_of) {
  std::vector<int> starts{0};
  for (int row = 0; row < rows; ++row) starts.push_back(starts.back() + length_of(row));
  return {rows, on_device(starts), random_below<int>(starts.back(), rows),
          random_array<float>(starts.back())};
}
