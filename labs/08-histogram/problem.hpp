// Lab 8: set bins[v] to the number of pixels whose value is v, for every v from 0 to 255.
//
// The image's size is from 1x1 to 16384x16384. The padding after each row is not part of the image,
// so do not count it. A kernel that uses CUB or Thrust can be correct, but does not complete the
// lab.
#pragma once

#include "cuda_check.hpp"
#include "image.hpp"

constexpr int kBins = 256;

// This is called once per size, before the pixels are filled in. It is not timed.
void prepare(int width, int height);

// This is called many times, and is timed. Launch your kernels here, on the default stream. `bins`
// holds garbage at first.
void launch(Image<const uint8_t> in, unsigned* bins);
