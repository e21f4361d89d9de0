// Each input pixel is added to all the sums that need it, with atomics in shared memory.
#include "problem.hpp"

constexpr int kSide = 24;
static Mask g_mask;

__global__ void convolve(Image<const uint8_t> in, Image<uint8_t> out, const Mask mask) {
  __shared__ int sums[kSide * kSide];
  const int2 corner = make_int2(blockIdx.x * kSide, blockIdx.y * kSide);
  for (int n = threadIdx.x; n < kSide * kSide; n += blockDim.x) sums[n] = 0;
  __syncthreads();
  const int taps = 2 * mask.radius + 1;
  const int span = kSide + taps - 1;
  for (int n = threadIdx.x; n < span * span; n += blockDim.x) {
    const int x = corner.x + n % span - mask.radius;
    const int y = corner.y + n / span - mask.radius;
    if (!in.contains(x, y)) continue;
    for (int tap = 0; tap < taps * taps; ++tap) {
      const unsigned column = n % span - tap % taps;
      const unsigned row = n / span - tap / taps;
      if (column < kSide && row < kSide)
        atomicAdd(&sums[row * kSide + column], mask.weight[tap / taps][tap % taps] * in.at(x, y));
    }
  }
  __syncthreads();
  for (int n = threadIdx.x; n < kSide * kSide; n += blockDim.x) {
    if (out.contains(corner.x + n % kSide, corner.y + n / kSide))
      out.at(corner.x + n % kSide, corner.y + n / kSide) = min(abs(sums[n]) >> mask.shift, 255);
  }
}

void prepare(const Mask& mask, int /*width*/, int /*height*/) { g_mask = mask; }

void launch(Image<const uint8_t> in, Image<uint8_t> out, int /*radius*/) {
  convolve<<<dim3(ceil_div(in.width, kSide), ceil_div(in.height, kSide)), 100>>>(in, out, g_mask);
}
