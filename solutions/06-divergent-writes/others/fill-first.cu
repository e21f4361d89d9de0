// One kernel writes -1 everywhere, and a second kernel overwrites it where both peaks are strong.
#include "problem.hpp"

template <class T>
__global__ void fill(Volume<T> out) {
  for (int b = threadIdx.x; b < out.width; b += warpSize) out.at(b, blockIdx.y, blockIdx.x) = -1;
}

template <class T>
__global__ void score(Image<const Peak<T>> peaks, const Limb* limbs, Volume<T> out) {
  const auto [part_a, part_b] = limbs[blockIdx.x];
  const Peak<T> first = peaks.at(blockIdx.y, part_a);
  if (!(first.score >= 0.05)) return;
  for (int b = threadIdx.x; b < out.width; b += warpSize) {
    if (const T second = peaks.at(b, part_b).score; second >= 0.05)
      out.at(b, blockIdx.y, blockIdx.x) = second * first.score;
  }
}

template <class T>
void run(Image<const Peak<T>> peaks, const Limb* limbs, Volume<T> out) {
  fill<<<dim3(out.depth, out.height), 32>>>(out);
  score<<<dim3(out.depth, out.height), 32>>>(peaks, limbs, out);
}

void prepare(int /*limbs*/, int /*peaks_a_part*/) {}

void launch(Image<const Peak<float>> peaks, const Limb* limbs, Volume<float> out) {
  run(peaks, limbs, out);
}

void launch(Image<const Peak<double>> peaks, const Limb* limbs, Volume<double> out) {
  run(peaks, limbs, out);
}
