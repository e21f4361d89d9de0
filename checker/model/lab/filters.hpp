// Plain CPU pieces for the oracles of filters.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "model/lab/lab.hpp"

namespace warplab {

// sum[x] += weight * row[x + offset], with zero for what lies outside the row.
template <class Sum, class T>
void add_shifted(std::vector<Sum>& sum, const T* row, int offset, Sum weight) {
  const int width = static_cast<int>(sum.size());
  const int end = std::min(width, width - offset);
  for (int x = std::max(0, -offset); x < end; ++x) sum[x] += weight * row[x + offset];
}

// A bell curve that sums to 1. `lopsided` scales each tap at random and flips some signs, so that
// a mirrored or shortened filter cannot pass.
template <size_t N>
void fill_taps(float (&taps)[N], Random& random, bool lopsided) {
  constexpr double kCentre = (N - 1) / 2.0;
  double total = 0;
  for (size_t i = 0; i < N; ++i) {
    const double distance = (static_cast<double>(i) - kCentre) / (kCentre / 2);
    const double scale = lopsided ? random.real(0.5, 1.5) * random.pick({1, 1, 1, -1}) : 1;
    taps[i] = static_cast<float>(std::exp(-distance * distance / 2) * scale);
    total += std::abs(taps[i]);
  }
  for (float& tap : taps) tap = static_cast<float>(tap / total);
}

template <size_t N>
ShownSetting shown_taps(const float (&taps)[N]) {
  return {"taps.weight", {taps, taps + N}};
}

// The first `side` rows and columns of the weights.
template <size_t N>
ShownSetting shown_mask(const int8_t (&weights)[N][N], int side) {
  ShownSetting shown{"mask.weight", {}, side};
  for (int j = 0; j < side; ++j)
    shown.values.insert(shown.values.end(), weights[j], weights[j] + side);
  return shown;
}

// The most that float arithmetic can lose in `passes` passes of `taps` taps, in any order, when
// the taps' magnitudes sum to 1 and no input exceeds `largest`: each of a pass's roundings errs by
// at most 2^-24 of that. It is doubled to allow for products of taps worked out beforehand. One
// rounding to half precision costs 2^-11, which is 75 times more at three passes of 17.
inline double float_filter_tolerance(int passes, int taps, double largest) {
  return 2 * passes * (taps + 1) * 0x1p-24 * largest;
}

}  // namespace warplab
