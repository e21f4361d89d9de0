// Lab 2: filter an 8-bit image with a square mask of radius r, from 1 to 4.
//
//   sum       = the sum over j and i in 0..2r of weight[j][i] * in(x + i - r, y + j - r)
//   out(x, y) = min(|sum| >> shift, 255)
//
// Pixels outside the image count as zero. The result must be exact. Both images have the same
// size, from 1x1 to 16384x16384, but not always the same pitch.
#pragma once

#include "cuda_check.hpp"
#include "image.hpp"

constexpr int kMaxRadius = 4;
constexpr int kMaxSide = 2 * kMaxRadius + 1;

struct Mask {
  int radius;
  int shift;                          // 0 to 15
  int8_t weight[kMaxSide][kMaxSide];  // the top left 2r+1 by 2r+1 are used; the rest are zero
};

// Not timed. Called once for each size and mask, before the pixels are filled in.
void prepare(const Mask& mask, int width, int height);

// Timed, and called many times. Launch your kernels here, on the default stream.
void launch(Image<const uint8_t> in, Image<uint8_t> out, int radius);
