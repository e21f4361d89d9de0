// Lab 11: the matrix product c = a * b, of halves, summed in floats.
//
//   c(x, y) = the sum over k of a(k, y) * b(x, k)
//
// `a` has M rows and K columns, `b` has K rows and N columns, and `c` has M rows and N columns. M,
// N and K are multiples of 16, from 16 to 4096. Every row starts on a 32-byte boundary, as wmma
// needs. Any order of additions is accepted, and so is the tensor cores' rounding; sums in half
// precision are not. A kernel that uses cuBLAS can be correct, but does not complete the lab.
#pragma once

#include <cuda_fp16.h>

#include "cuda_check.hpp"
#include "image.hpp"

// Not timed. Called once for each size, before the matrices are filled in.
void prepare(int m, int n, int k);

// Timed, and called many times. Launch your kernels here, on the default stream.
void launch(Image<const half> a, Image<const half> b, Image<float> c);
