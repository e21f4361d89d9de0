// Each thread computes one pixel. Each warp collects its 96 bytes in shared memory, and stores them
// as words.
#include "problem.hpp"

__global__ void remap(cudaTextureObject_t texture, Image<const float> map_x,
                      Image<const float> map_y, Image<uchar3> out) {
  __shared__ alignas(4) uchar3 staged[8][32];
  const int left = blockIdx.x * 32;
  const int x = left + threadIdx.x;
  const int y = blockIdx.y * 8 + threadIdx.y;
  if (y >= out.height) return;
  uchar3 pixel{};
  if (x < out.width) {
    const float4 colour = tex2D<float4>(texture, map_x.at(x, y) + 0.5F, map_y.at(x, y) + 0.5F);
    pixel = make_uchar3(fmaf(colour.x, 255, 0.5F), fmaf(colour.y, 255, 0.5F),
                        fmaf(colour.z, 255, 0.5F));
  }
  if (left + 32 > out.width) {
    if (x < out.width) out.at(x, y) = pixel;
    return;
  }
  staged[threadIdx.y][threadIdx.x] = pixel;
  __syncwarp();
  if (threadIdx.x < 24)
    reinterpret_cast<unsigned*>(&out.at(left, y))[threadIdx.x] =
        reinterpret_cast<unsigned*>(staged[threadIdx.y])[threadIdx.x];
}

cudaTextureDesc prepare(int /*width*/, int /*height*/) {
  cudaTextureDesc how{};
  how.addressMode[0] = how.addressMode[1] = cudaAddressModeClamp;
  how.filterMode = cudaFilterModeLinear;
  how.readMode = cudaReadModeNormalizedFloat;
  return how;
}

void launch(Source source, Image<const float> map_x, Image<const float> map_y, Image<uchar3> out) {
  remap<<<dim3(ceil_div(out.width, 32), ceil_div(out.height, 8)), dim3(32, 8)>>>(source.texture,
                                                                                 map_x, map_y, out);
}
