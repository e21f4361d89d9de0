// Lab 4: blur an image of floats along its rows and its columns, with the same 17 taps. Along each
// axis,
//
//   result[n] = the sum over i in 0..16 of weight[i] * source[n + i - 8]
//
// Values outside the image count as zero. You may do the passes in either order, and add the floats
// in any order, but you may not use half precision. The three images have the same size, from 1x1
// to 16384x16384, but their pitches may differ.
#pragma once

#include "cuda_check.hpp"
#include "image.hpp"

constexpr int kRadius = 8;
constexpr int kTaps = 2 * kRadius + 1;

struct Taps {
  float weight[kTaps];  // The weights are not always symmetric.
};

// This is called once per size and set of taps, before the pixels are filled in. It is not timed.
void prepare(const Taps& taps, int width, int height);

// This is called many times, and is timed. Launch your kernels here, on the default stream. You may
// use `scratch` for the result between the passes. It holds garbage at first.
void launch(Image<const float> in, Image<float> scratch, Image<float> out);
