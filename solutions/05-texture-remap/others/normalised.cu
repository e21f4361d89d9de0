// This uses texture coordinates from 0 to 1, and one thread per byte of output.
#include "problem.hpp"

__global__ void remap(Source source, Image<const float> map_x, Image<const float> map_y,
                      Image<uchar3> out) {
  const int byte = blockIdx.x * blockDim.x + threadIdx.x;
  const int x = byte / 3;
  const int y = blockIdx.y;
  if (x >= out.width) return;
  const float4 colour = tex2D<float4>(source.texture, (map_x.at(x, y) + 0.5F) / source.pixels.width,
                                      (map_y.at(x, y) + 0.5F) / source.pixels.height);
  const float channels[] = {colour.x, colour.y, colour.z};
  reinterpret_cast<uint8_t*>(out.row(y))[byte] = lroundf(255 * __saturatef(channels[byte % 3]));
}

cudaTextureDesc prepare(int /*width*/, int /*height*/) {
  cudaTextureDesc how{};
  for (cudaTextureAddressMode& mode : how.addressMode) mode = cudaAddressModeClamp;
  how.normalizedCoords = 1;
  how.filterMode = cudaFilterModeLinear;
  how.readMode = cudaReadModeNormalizedFloat;
  return how;
}

void launch(Source source, Image<const float> map_x, Image<const float> map_y, Image<uchar3> out) {
  remap<<<dim3(ceil_div(3 * out.width, 192), out.height), 192>>>(source, map_x, map_y, out);
}
