// Lab 8: bins[v] = the number of pixels whose value is v, for every v from 0 to 255.
//
// The image is from 1x1 to 16384x16384. The padding after each row is not part of it. A kernel that
// uses CUB or Thrust can be correct, but does not complete the lab.
#pragma once

#include "cuda_check.hpp"
#include "image.hpp"

constexpr int kBins = 256;

// Not timed. Called once for each size, before the pixels are filled in.
void prepare(int width, int height);

// Timed, and called many times. Launch your kernels here, on the default stream. `bins` holds
// garbage at first.
void launch(Image<const uint8_t> in, unsigned* bins);
