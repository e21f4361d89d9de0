// Lab 9: out[i] = in[0] + in[1] + ... + in[i], for every i from 0 to n - 1.
//
// n is from 1 to 2^26. The sums wrap round at 2^32, as unsigned numbers do. Each array starts on a
// 16-byte boundary. Blocks may start in any order, so a block may wait only for one that is known
// to have started. A kernel that uses CUB or Thrust can be correct, but does not complete the lab.
#pragma once

#include "cuda_check.hpp"
#include "image.hpp"

constexpr int scratch_length(int n) { return n / 16 + 8192; }

// Not timed. Called once for each size, before the array is filled in.
void prepare(int n);

// Timed, and called many times. Launch your kernels here, on the default stream. `scratch` has
// scratch_length(n) words for you to use, and holds garbage at first.
void launch(const unsigned* in, unsigned* out, int n, unsigned* scratch);
