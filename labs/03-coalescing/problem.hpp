// Lab 3: blur a volume of floats along x, y and z with the same 17 taps. Along each axis,
//
//   result[n] = the sum over i in 0..16 of weight[i] * source[(n + i - 8) modulo the axis's length]
//
// The ends wrap round, more than once where the volume is thinner than the filter. The passes may
// come in any order, and any order of float additions is accepted; half precision is not. The
// three volumes have the same size, 1 to 2048 a side, but not always the same pitch.
#pragma once

#include "cuda_check.hpp"
#include "image.hpp"

constexpr int kRadius = 8;
constexpr int kTaps = 2 * kRadius + 1;

struct Taps {
  float weight[kTaps];  // not always symmetric
};

// Not timed. Called once for each size and set of taps, before the volume is filled in.
void prepare(const Taps& taps, int width, int height, int depth);

// Timed, and called many times. Launch your kernels here, on the default stream. `scratch` and
// `out` are both yours for results between passes; each holds garbage at first.
void launch(Volume<const float> in, Volume<float> scratch, Volume<float> out);
