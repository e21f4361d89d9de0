// Lab 0: out[i] = a * x[i] + y[i], for every i from 0 to n - 1.
//
// n is from 1 to 2^26. The three arrays are in the GPU's memory, and each starts on a 16-byte
// boundary. The product may be rounded before it is added, or not. A kernel that uses Thrust, CUB
// or cuBLAS can be correct, but does not complete the lab.
#pragma once

#include "cuda_check.hpp"
#include "image.hpp"

// Not timed. Called once for each size, before the arrays are filled in.
void prepare(int n);

// Timed, and called many times. Launch your kernel here.
void launch(float a, const float* x, const float* y, float* out, int n);
