// Lab 1: filter an 8-bit image (one byte per pixel) with a 3x3 mask.
//
//   sum       = the sum over j and i in 0..2 of weight[j][i] * in(x + i - 1, y + j - 1)
//   out(x, y) = min(|sum|, 255)
//
// Pixels outside the image count as zero. The result must be exact. Both images have the same size,
// from 1x1 to 16384x16384, but their pitches may differ.
#pragma once

#include "cuda_check.hpp"
#include "image.hpp"

struct Mask {
  int8_t weight[3][3];  // The weights can have any values, not only those of the Sobel mask.
};

// This is called once per size and mask, before the pixels are filled in. It is not timed.
void prepare(const Mask& mask, int width, int height);

// This is called many times, and is timed. Launch your kernels here, on the default stream.
void launch(Image<const uint8_t> in, Image<uint8_t> out);
