// LAB_NAME: compute out(x, y) = 255 - in(x, y).
//
// The result must be exact. Both images have the same size, from 1x1 to 16384x16384, but their
// pitches may differ.
#pragma once

#include "cuda_check.hpp"
#include "image.hpp"

// This is called once per size, before the pixels are filled in. It is not timed.
void prepare(int width, int height);

// This is called many times, and is timed. Launch your kernels here, on the default stream.
void launch(Image<const uint8_t> in, Image<uint8_t> out);
