// Lab 6: score every way of joining two body parts. A limb joins part_a to part_b, each part has
// the same number of candidate peaks, and peak n of a part is peaks.at(n, part). With sa and sb
// the scores of part_a's peak a and part_b's peak b,
//
//   out.at(b, a, limb) = sa * sb  if both scores are at least 0.05
//                        -1       otherwise
//
// so b is the fastest dimension and the limb the slowest. The result must be exact. There are 1 to
// 2048 peaks a part (peaks.width, out.width and out.height) and 1 to 32768 limbs (out.depth).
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

// Not timed. Called once for each size, before the peaks and limbs are filled in.
void prepare(int limbs, int peaks_a_part);

// Timed, and called many times. Launch your kernels here, on the default stream. `limbs` is in
// device memory.
void launch(Image<const Peak<float>> peaks, const Limb* limbs, Volume<float> out);
void launch(Image<const Peak<double>> peaks, const Limb* limbs, Volume<double> out);
