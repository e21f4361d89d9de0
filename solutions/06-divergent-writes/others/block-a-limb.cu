// Each block takes a whole limb. Weak scores become NaN in shared memory, and fmax turns their
// products into -1.
#include "problem.hpp"

template <class T>
__global__ void score(Image<const Peak<T>> peaks, const Limb* limbs, Volume<T> out) {
  __shared__ T firsts[2048];
  const Limb limb = limbs[blockIdx.x];
  const auto strength = [&](int peak, int part) {
    const T value = peaks.at(peak, part).score;
    return value >= T(0.05) ? value : T(NAN);
  };
  for (int a = threadIdx.x; a < out.height; a += blockDim.x) firsts[a] = strength(a, limb.part_a);
  __syncthreads();
  for (int b = threadIdx.x; b < out.width; b += blockDim.x) {
    const T second = strength(b, limb.part_b);
    for (int a = 0; a < out.height; ++a) out.at(b, a, blockIdx.x) = fmax(firsts[a] * second, T(-1));
  }
}

template <class T>
void run(Image<const Peak<T>> peaks, const Limb* limbs, Volume<T> out) {
  score<<<out.depth, 128>>>(peaks, limbs, out);
}

void prepare(int /*limbs*/, int /*peaks_a_part*/) {}

void launch(Image<const Peak<float>> peaks, const Limb* limbs, Volume<float> out) {
  run(peaks, limbs, out);
}

void launch(Image<const Peak<double>> peaks, const Limb* limbs, Volume<double> out) {
  run(peaks, limbs, out);
}
