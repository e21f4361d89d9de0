// The reference: each thread computes several rows, and stores 16 bytes at a time. A warp writes
// 512 consecutive bytes per instruction, and the kernel runs at nearly the speed of a memset.
#include "problem.hpp"
#include "wide.cuh"

constexpr int kBlockX = 32;
constexpr int kBlockY = 16;
constexpr int kRows = 2;

constexpr int kLimbsInALine = 128 / sizeof(Limb);  // A cache line has 128 bytes.

template <class Real>
constexpr int kWidth = 16 / sizeof(Real);  // outputs per 16-byte store

template <class Real>
__global__ void score_pairs(Image<const Peak<Real>> peaks, const Limb* limbs, Volume<Real> out) {
  constexpr Real kThreshold = 0.05;
  const int left = (blockIdx.x * kBlockX + threadIdx.x) * kWidth<Real>;
  const int top = (blockIdx.y * kBlockY + threadIdx.y) * kRows;
  const int limb = blockIdx.z;
  if (top >= out.height || left >= out.width) return;

  // A thread must wait for its limb to come from DRAM, and then for that limb's peaks. So the first
  // blocks prefetch all the peaks and limbs into the L2 cache at once. Their two waits then
  // overlap, and later blocks find the data in the cache.
  const int part = limb * kBlockY + threadIdx.y;
  if (blockIdx.y == 0 && part < peaks.height) prefetch(&peaks.at(left, part));
  if (top + left == 0 && limb * kLimbsInALine < out.depth) prefetch(limbs + limb * kLimbsInALine);

  // Every load comes before the first store. An index past the end is replaced by the last one.
  const Limb parts = limbs[limb];
  const int last = peaks.width - 1;
  Real score_a[kRows];
  Real score_b[kWidth<Real>];
  for (int r = 0; r < kRows; ++r) score_a[r] = peaks.at(min(top + r, last), parts.part_a).score;
  for (int i = 0; i < kWidth<Real>; ++i) {
    score_b[i] = peaks.at(min(left + i, last), parts.part_b).score;
  }

#pragma unroll
  for (int r = 0; r < kRows; ++r) {
    Group<Real, kWidth<Real>> result{};
    for (int i = 0; i < kWidth<Real>; ++i) {
      const bool strong = score_a[r] >= kThreshold && score_b[i] >= kThreshold;
      result.value[i] = strong ? score_a[r] * score_b[i] : -1;
    }
    if (top + r >= out.height) return;
    if (left + kWidth<Real> <= out.width) {
      // __stcs stores with a "streaming" hint, which says that the data will not be read again.
      __stcs(reinterpret_cast<uint4*>(&out.at(left, top + r, limb)),
             *reinterpret_cast<const uint4*>(&result));
    } else {
      store_group(out.row(top + r, limb), left, out.width, result);
    }
  }
}

template <class Real>
void launch_for(Image<const Peak<Real>> peaks, const Limb* limbs, Volume<Real> out) {
  const dim3 grid(ceil_div(out.width, kBlockX * kWidth<Real>),
                  ceil_div(out.height, kBlockY * kRows), out.depth);
  score_pairs<<<grid, dim3(kBlockX, kBlockY)>>>(peaks, limbs, out);
}

void prepare(int /*limbs*/, int /*peaks_a_part*/) {}

void launch(Image<const Peak<float>> peaks, const Limb* limbs, Volume<float> out) {
  launch_for(peaks, limbs, out);
}

void launch(Image<const Peak<double>> peaks, const Limb* limbs, Volume<double> out) {
  launch_for(peaks, limbs, out);
}
