// Lab 9: compute out[i] = in[0] + in[1] + ... + in[i], for every i from 0 to n - 1.
//
// n is from 1 to 2^26. The sums wrap around at 2^32, as unsigned numbers do. Each array starts at
// an address that is a multiple of 16. Blocks may start in any order, so a block may wait only for
// a block that is known to have started. A kernel that uses CUB or Thrust can be correct, but does
// not complete the lab.
#pragma once

#include "cuda_check.hpp"
#include "image.hpp"

constexpr int scratch_length(int n) { return n / 16 + 8192; }

// This is called once per size, before the array is filled in. It is not timed.
void prepare(int n);

// This is called many times, and is timed. Launch your kernels here, on the default stream.
// `scratch` has room for scratch_length(n) words, which you may use as you like. It holds garbage
// at first.
void launch(const unsigned* in, unsigned* out, int n, unsigned* scratch);
