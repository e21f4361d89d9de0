// The forum's texture kernel, with its bug fixed. It fetches four pixels and blends them itself.
#include "problem.hpp"

constexpr int kBlockWidth = 16;
constexpr int kBlockHeight = 16;

__device__ uint8_t mix(float p00, float p10, float p01, float p11, float a, float b) {
  const float upper = p00 + a * (p10 - p00);
  const float lower = p01 + a * (p11 - p01);
  return __float2int_rn(upper + b * (lower - upper));
}

__global__ void remap(cudaTextureObject_t source, Image<const float> map_x,
                      Image<const float> map_y, Image<uchar3> out) {
  const int x = blockIdx.x * kBlockWidth + threadIdx.x;
  const int y = blockIdx.y * kBlockHeight + threadIdx.y;
  if (x >= out.width || y >= out.height) return;

  const float u = floorf(map_x.at(x, y));
  const float v = floorf(map_y.at(x, y));
  const float a = map_x.at(x, y) - u;
  const float b = map_y.at(x, y) - v;
  const uchar4 p00 = tex2D<uchar4>(source, u, v);
  const uchar4 p10 = tex2D<uchar4>(source, u + 1, v);
  const uchar4 p01 = tex2D<uchar4>(source, u, v + 1);
  const uchar4 p11 = tex2D<uchar4>(source, u + 1, v + 1);
  const uint8_t red = mix(p00.x, p10.x, p01.x, p11.x, a, b);
  const uint8_t green = mix(p00.y, p10.y, p01.y, p11.y, a, b);
  const uint8_t blue = mix(p00.z, p10.z, p01.z, p11.z, a, b);
  out.at(x, y) = make_uchar3(red, green, blue);
}

cudaTextureDesc prepare(int /*width*/, int /*height*/) {
  cudaTextureDesc how{};
  how.addressMode[0] = cudaAddressModeClamp;
  how.addressMode[1] = cudaAddressModeClamp;
  how.filterMode = cudaFilterModePoint;
  how.readMode = cudaReadModeElementType;
  return how;
}

void launch(Source source, Image<const float> map_x, Image<const float> map_y, Image<uchar3> out) {
  const dim3 grid(ceil_div(out.width, kBlockWidth), ceil_div(out.height, kBlockHeight));
  remap<<<grid, dim3(kBlockWidth, kBlockHeight)>>>(source.texture, map_x, map_y, out);
}
