// Lab 2: filter an 8-bit image with a square mask of radius r, where r is from 1 to 4.
//
//   sum       = the sum over j and i in 0..2r of weight[j][i] * in(x + i - r, y + j - r)
//   out(x, y) = min(|sum| >> shift, 255)
//
// Pixels outside the image count as zero. The result must be exact. Both images have the same size,
// from 1x1 to 16384x16384, but their pitches may differ.
#pragma once

#include "cuda_check.hpp"
#include "image.hpp"

constexpr int kMaxRadius = 4;
constexpr int kMaxSide = 2 * kMaxRadius + 1;

struct Mask {
  int radius;
  int shift;                          // from 0 to 15
  int8_t weight[kMaxSide][kMaxSide];  // Only the first 2r + 1 rows and columns can be nonzero.
};

// This is called once per size and mask, before the pixels are filled in. It is not timed.
void prepare(const Mask& mask, int width, int height);

// This is called many times, and is timed. Launch your kernels here, on the default stream.
void launch(Image<const uint8_t> in, Image<uint8_t> out, int radius);
