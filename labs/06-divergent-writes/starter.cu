// The forum's kernel. Each thread computes one output, and threadIdx.x chooses its limb.
#include "problem.hpp"

constexpr int kBlockX = 32;
constexpr int kBlockY = 8;

template <class Real>
__global__ void score_pairs(Image<const Peak<Real>> peaks, const Limb* limbs, Volume<Real> out) {
  const int limb = blockIdx.x * kBlockX + threadIdx.x;
  const int a = blockIdx.y * kBlockY + threadIdx.y;
  const int b = blockIdx.z;
  if (limb >= out.depth || a >= out.height || b >= out.width) return;

  const Real score_a = peaks.at(a, limbs[limb].part_a).score;
  const Real score_b = peaks.at(b, limbs[limb].part_b).score;
  if (score_a >= 0.05 && score_b >= 0.05) {
    out.at(b, a, limb) = score_a * score_b;
  } else {
    out.at(b, a, limb) = -1;
  }
}

template <class Real>
void launch_for(Image<const Peak<Real>> peaks, const Limb* limbs, Volume<Real> out) {
  const dim3 grid(ceil_div(out.depth, kBlockX), ceil_div(out.height, kBlockY), out.width);
  score_pairs<<<grid, dim3(kBlockX, kBlockY)>>>(peaks, limbs, out);
}

void prepare(int /*limbs*/, int /*peaks_a_part*/) {}

void launch(Image<const Peak<float>> peaks, const Limb* limbs, Volume<float> out) {
  launch_for(peaks, limbs, out);
}

void launch(Image<const Peak<double>> peaks, const Limb* limbs, Volume<double> out) {
  launch_for(peaks, limbs, out);
}
