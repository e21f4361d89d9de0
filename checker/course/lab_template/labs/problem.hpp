// LAB_NAME: out(x, y) = 255 - in(x, y).
//
// The result must be exact. Both images have the same size, from 1x1 to 16384x16384, but not always
// the same pitch.
#pragma once

#include "cuda_check.hpp"
#include "image.hpp"

// Not timed. Called once for each size, before the pixels are filled in.
void prepare(int width, int height);

// Timed, and called many times. Launch your kernels here, on the default stream.
void launch(Image<const uint8_t> in, Image<uint8_t> out);
