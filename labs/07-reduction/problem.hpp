// Lab 7: compute *sum = in[0] + in[1] + ... + in[n - 1].
//
// n is from 1 to 2^26, and `in` starts at an address that is a multiple of 16. You may add the
// floats in any order. A kernel that uses CUB, Thrust or cuBLAS can be correct, but does not
// complete the lab.
#pragma once

#include "cuda_check.hpp"
#include "image.hpp"

constexpr int scratch_length(int n) { return n / 16 + 8192; }

// This is called once per size, before the array is filled in. It is not timed.
void prepare(int n);

// This is called many times, and is timed. Launch your kernels here, on the default stream.
// `scratch` has room for scratch_length(n) floats, which you may use for partial sums. Both
// `scratch` and `sum` hold garbage at first.
void launch(const float* in, int n, float* scratch, float* sum);
