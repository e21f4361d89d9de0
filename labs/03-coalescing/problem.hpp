// Lab 3: blur a volume of floats along x, y and z, with the same 17 taps. Along each axis,
//
//   result[n] = the sum over i in 0..16 of weight[i] * source[(n + i - 8) modulo the axis's length]
//
// An index past one end of an axis wraps around to the other end. If the volume is thinner than the
// filter, it wraps more than once. You may do the passes in any order, and add the floats in any
// order, but you may not use half precision. The three volumes have the same size, from 1 to 2048
// along each axis, but their pitches may differ.
#pragma once

#include "cuda_check.hpp"
#include "image.hpp"

constexpr int kRadius = 8;
constexpr int kTaps = 2 * kRadius + 1;

struct Taps {
  float weight[kTaps];  // The weights are not always symmetric.
};

// This is called once per size and set of taps, before the volume is filled in. It is not timed.
void prepare(const Taps& taps, int width, int height, int depth);

// This is called many times, and is timed. Launch your kernels here, on the default stream. You may
// use both `scratch` and `out` for the results between passes. Both hold garbage at first.
void launch(Volume<const float> in, Volume<float> scratch, Volume<float> out);
