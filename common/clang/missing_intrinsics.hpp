// For clangd and clang-tidy alone: what nvcc declares and clang's CUDA headers lack.
#pragma once

template <class T>
__device__ void __stcs(T* address, T value);  // NOLINT(*-identifier*): the name is CUDA's
template <class T>
__device__ T __ldcs(const T* address);  // NOLINT(*-identifier*): the name is CUDA's
