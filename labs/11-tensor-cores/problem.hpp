// Lab 11: compute the matrix product c = a * b, where `a` and `b` hold halves and the sums are
// floats.
//
//   c(x, y) = the sum over k of a(k, y) * b(x, k)
//
// `a` has M rows and K columns, `b` has K rows and N columns, and `c` has M rows and N columns. M,
// N and K are multiples of 16, from 16 to 4096. Every row starts at an address that is a multiple
// of 32, as wmma requires. You may add in any order, and the checker allows for the way that tensor
// cores round. You may not keep the sums in half precision. A kernel that uses cuBLAS can be
// correct, but does not complete the lab.
#pragma once

#include <cuda_fp16.h>

#include "cuda_check.hpp"
#include "image.hpp"

// This is called once per size, before the matrices are filled in. It is not timed.
void prepare(int m, int n, int k);

// This is called many times, and is timed. Launch your kernels here, on the default stream.
void launch(Image<const half> a, Image<const half> b, Image<float> c);
