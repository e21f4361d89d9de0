// Lab 10: compute the matrix product c = a * b, in floats.
//
//   c(x, y) = the sum over k of a(k, y) * b(x, k)
//
// Each matrix is an Image, so at(x, y) takes the column first and then the row. `a` has M rows and
// K columns, `b` has K rows and N columns, and `c` has M rows and N columns. M, N and K are each
// from 1 to 4096. You may add the floats in any order, but you may not use the less precise formats
// half or tf32. A kernel that uses cuBLAS can be correct, but does not complete the lab.
#pragma once

#include "cuda_check.hpp"
#include "image.hpp"

// This is called once per size, before the matrices are filled in. It is not timed.
void prepare(int m, int n, int k);

// This is called many times, and is timed. Launch your kernels here, on the default stream.
void launch(Image<const float> a, Image<const float> b, Image<float> c);
