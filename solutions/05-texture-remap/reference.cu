// The reference keeps the caches free for the texture. A block covers a square of 32x32 pixels, so
// the source pixels that it needs are close together, however the image is rotated. The maps and
// the output are accessed only once. __ldcs and __stcs load and store them with a "streaming" hint,
// which tells the caches to drop that data first.
#include "bytes.cuh"
#include "problem.hpp"

constexpr int kBlockWidth = 8;
constexpr int kBlockHeight = 32;
constexpr int kPixels = 4;
constexpr float kCentre = 0.5F;  // A texture puts the centre of pixel n at n + 0.5.

// Converts a colour from the range 0 to 1 to the nearest whole number from 0 to 255.
__device__ int to_level(float unit) { return __float2int_rn(unit * 255); }

__global__ void remap(cudaTextureObject_t source, Image<const float> map_x,
                      Image<const float> map_y, Image<uchar3> out) {
  const int x = (blockIdx.x * kBlockWidth + threadIdx.x) * kPixels;
  const int y = blockIdx.y * kBlockHeight + threadIdx.y;
  if (x >= out.width || y >= out.height) return;

  const float4 us = __ldcs(reinterpret_cast<const float4*>(&map_x.at(x, y)));
  const float4 vs = __ldcs(reinterpret_cast<const float4*>(&map_y.at(x, y)));
  const float u[kPixels] = {us.x, us.y, us.z, us.w};
  const float v[kPixels] = {vs.x, vs.y, vs.z, vs.w};
  int level[kPixels * 3];
  for (int p = 0; p < kPixels; ++p) {
    const float4 colour = tex2D<float4>(source, u[p] + kCentre, v[p] + kCentre);
    level[3 * p] = to_level(colour.x);
    level[3 * p + 1] = to_level(colour.y);
    level[3 * p + 2] = to_level(colour.z);
  }
  auto* bytes = reinterpret_cast<uint8_t*>(out.row(y));
  for (int i = 0; i < kPixels * 3; i += 4) {
    const unsigned word = pack_saturated(level[i], level[i + 1], level[i + 2], level[i + 3]);
    if (x + kPixels <= out.width) {
      __stcs(reinterpret_cast<unsigned*>(bytes + 3 * x + i), word);
    } else {
      store_words<1>(bytes, 3 * x + i, 3 * out.width, {word});
    }
  }
}

cudaTextureDesc prepare(int /*width*/, int /*height*/) {
  cudaTextureDesc how{};
  how.addressMode[0] = cudaAddressModeClamp;
  how.addressMode[1] = cudaAddressModeClamp;
  how.filterMode = cudaFilterModeLinear;
  how.readMode = cudaReadModeNormalizedFloat;
  return how;
}

void launch(Source source, Image<const float> map_x, Image<const float> map_y, Image<uchar3> out) {
  const dim3 grid(ceil_div(out.width, kBlockWidth * kPixels), ceil_div(out.height, kBlockHeight));
  remap<<<grid, dim3(kBlockWidth, kBlockHeight)>>>(source.texture, map_x, map_y, out);
}
