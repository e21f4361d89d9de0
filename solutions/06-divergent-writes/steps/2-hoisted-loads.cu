// Step 2: each thread computes four rows, and loads the limb and the score of b once for all four.
// Every load comes before the first store. The threshold has the same type as the scores, so a
// float is never converted to a double.
#include "problem.hpp"

constexpr int kBlockX = 32;
constexpr int kBlockY = 8;
constexpr int kRows = 4;

template <class Real>
__global__ void score_pairs(Image<const Peak<Real>> peaks, const Limb* limbs, Volume<Real> out) {
  constexpr Real kThreshold = 0.05;
  const int b = blockIdx.x * kBlockX + threadIdx.x;
  const int top = (blockIdx.y * kBlockY + threadIdx.y) * kRows;
  const int limb = blockIdx.z;
  if (top >= out.height || b >= out.width) return;

  const Limb parts = limbs[limb];
  const Real score_b = peaks.at(b, parts.part_b).score;
  Real score_a[kRows];
  for (int r = 0; r < kRows; ++r) {
    score_a[r] = peaks.at(min(top + r, out.height - 1), parts.part_a).score;
  }
  for (int r = 0; r < kRows; ++r) {
    const bool strong = score_a[r] >= kThreshold && score_b >= kThreshold;
    if (top + r < out.height) out.at(b, top + r, limb) = strong ? score_a[r] * score_b : -1;
  }
}

template <class Real>
void launch_for(Image<const Peak<Real>> peaks, const Limb* limbs, Volume<Real> out) {
  const dim3 grid(ceil_div(out.width, kBlockX), ceil_div(out.height, kBlockY * kRows), out.depth);
  score_pairs<<<grid, dim3(kBlockX, kBlockY)>>>(peaks, limbs, out);
}

void prepare(int /*limbs*/, int /*peaks_a_part*/) {}

void launch(Image<const Peak<float>> peaks, const Limb* limbs, Volume<float> out) {
  launch_for(peaks, limbs, out);
}

void launch(Image<const Peak<double>> peaks, const Limb* limbs, Volume<double> out) {
  launch_for(peaks, limbs, out);
}
