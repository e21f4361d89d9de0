// Lab 0: compute out[i] = a * x[i] + y[i], for every i from 0 to n - 1.
//
// n is from 1 to 2^26 (about 67 million). The three arrays are in the GPU's memory, and each starts
// at an address that is a multiple of 16. You may round the product before you add it, but you need
// not. A kernel that uses NVIDIA's libraries Thrust, CUB or cuBLAS can be correct, but does not
// complete the lab.
#pragma once

#include "cuda_check.hpp"
#include "image.hpp"

// This is called once per size, before the arrays are filled in. It is not timed.
void prepare(int n);

// This is called many times, and is timed. Launch your kernel here.
void launch(float a, const float* x, const float* y, float* out, int n);
