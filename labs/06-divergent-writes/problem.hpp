// Lab 6: score every way of joining two body parts. A limb joins part_a to part_b. Every part has
// the same number of candidate positions, called peaks, and peak n of a part is peaks.at(n, part).
// Let sa be the score of peak a of part_a, and sb the score of peak b of part_b. Then
//
//   out.at(b, a, limb) = sa * sb  if both scores are at least 0.05
//                        -1       otherwise
//
// Outputs with neighbouring values of b are next to each other in memory, and those of different
// limbs are the furthest apart. The result must be exact. There are 1 to 2048 peaks per part
// (peaks.width, out.width and out.height), and 1 to 32768 limbs (out.depth).
#pragma once

#include "cuda_check.hpp"
#include "image.hpp"

template <class Real>
struct Peak {
  Real x;
  Real y;
  Real score;
};

struct Limb {
  int part_a;
  int part_b;
};

// This is called once per size, before the peaks and limbs are filled in. It is not timed.
void prepare(int limbs, int peaks_a_part);

// These are called many times, and are timed. Launch your kernels here, on the default stream.
// `limbs` is in device memory.
void launch(Image<const Peak<float>> peaks, const Limb* limbs, Volume<float> out);
void launch(Image<const Peak<double>> peaks, const Limb* limbs, Volume<double> out);
