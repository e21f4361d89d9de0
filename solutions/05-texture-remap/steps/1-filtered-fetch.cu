// Step 1: use one filtered fetch. The texture unit reads the four pixels and blends them for us.
#include "problem.hpp"

constexpr int kBlockWidth = 16;
constexpr int kBlockHeight = 16;
constexpr float kCentre = 0.5F;  // A texture puts the centre of pixel n at n + 0.5.

// Converts a colour from the range 0 to 1 to the nearest whole number from 0 to 255.
__device__ int to_level(float unit) { return __float2int_rn(unit * 255); }

__global__ void remap(cudaTextureObject_t source, Image<const float> map_x,
                      Image<const float> map_y, Image<uchar3> out) {
  const int x = blockIdx.x * kBlockWidth + threadIdx.x;
  const int y = blockIdx.y * kBlockHeight + threadIdx.y;
  if (x >= out.width || y >= out.height) return;

  const float4 colour = tex2D<float4>(source, map_x.at(x, y) + kCentre, map_y.at(x, y) + kCentre);
  out.at(x, y) = make_uchar3(to_level(colour.x), to_level(colour.y), to_level(colour.z));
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
  const dim3 grid(ceil_div(out.width, kBlockWidth), ceil_div(out.height, kBlockHeight));
  remap<<<grid, dim3(kBlockWidth, kBlockHeight)>>>(source.texture, map_x, map_y, out);
}
