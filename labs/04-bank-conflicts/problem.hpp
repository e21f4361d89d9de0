// Lab 4: blur an image of floats along its rows and its columns with the same 17 taps. Along each,
//
//   result[n] = the sum over i in 0..16 of weight[i] * source[n + i - 8]
//
// Values outside the image count as zero. The passes may come in either order, and any order of
// float additions is accepted; half precision is not. The three images have the same size, from
// 1x1 to 16384x16384, but not always the same pitch.
#pragma once

#include "cuda_check.hpp"
#include "image.hpp"

constexpr int kRadius = 8;
constexpr int kTaps = 2 * kRadius + 1;

struct Taps {
  float weight[kTaps];  // not always symmetric
};

// Not timed. Called once for each size and set of taps, before the pixels are filled in.
void prepare(const Taps& taps, int width, int height);

// Timed, and called many times. Launch your kernels here, on the default stream. `scratch` is
// yours for the result between passes, and holds garbage at first.
void launch(Image<const float> in, Image<float> scratch, Image<float> out);
