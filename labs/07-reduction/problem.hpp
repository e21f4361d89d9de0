// Lab 7: *sum = in[0] + in[1] + ... + in[n - 1].
//
// n is from 1 to 2^26, and `in` starts on a 16-byte boundary. Any order of float additions is
// accepted. A kernel that uses CUB, Thrust or cuBLAS can be correct, but does not complete the lab.
#pragma once

#include "cuda_check.hpp"
#include "image.hpp"

constexpr int scratch_length(int n) { return n / 16 + 8192; }

// Not timed. Called once for each size, before the array is filled in.
void prepare(int n);

// Timed, and called many times. Launch your kernels here, on the default stream. `scratch` has
// scratch_length(n) floats for partial sums. Both it and `sum` hold garbage at first.
void launch(const float* in, int n, float* scratch, float* sum);
