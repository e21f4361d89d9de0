// Lab 10: the matrix product c = a * b, in floats.
//
//   c(x, y) = the sum over k of a(k, y) * b(x, k)
//
// A matrix is an Image, so at(x, y) takes the column first. `a` has M rows and K columns, `b` has K
// rows and N columns, and `c` has M rows and N columns. M, N and K are each from 1 to 4096. Any
// order of float additions is accepted; half precision and tf32 are not. A kernel that uses cuBLAS
// can be correct, but does not complete the lab.
#pragma once

#include "cuda_check.hpp"
#include "image.hpp"

// Not timed. Called once for each size, before the matrices are filled in.
void prepare(int m, int n, int k);

// Timed, and called many times. Launch your kernels here, on the default stream.
void launch(Image<const float> a, Image<const float> b, Image<float> c);
