// This has no kernel of its own. Thrust calls a function once for the index of each output.
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

#include "problem.hpp"

template <class T>
struct ScoreOne {
  Image<const Peak<T>> peaks;
  const Limb* limbs;
  Volume<T> out;

  __device__ void operator()(long long index) const {
    const int b = index % out.width;
    const int a = index / out.width % out.width;
    const int limb = index / out.width / out.width;
    const T first = peaks.at(a, limbs[limb].part_a).score;
    const T second = peaks.at(b, limbs[limb].part_b).score;
    out.at(b, a, limb) = fmin(first, second) < 0.05 ? -1 : first * second;
  }
};

template <class T>
void run(Image<const Peak<T>> peaks, const Limb* limbs, Volume<T> out) {
  thrust::for_each_n(thrust::device, thrust::counting_iterator<long long>(0),
                     1LL * out.width * out.height * out.depth, ScoreOne<T>{peaks, limbs, out});
}

void prepare(int /*limbs*/, int /*peaks_a_part*/) {}

void launch(Image<const Peak<float>> peaks, const Limb* limbs, Volume<float> out) {
  run(peaks, limbs, out);
}

void launch(Image<const Peak<double>> peaks, const Limb* limbs, Volume<double> out) {
  run(peaks, limbs, out);
}
