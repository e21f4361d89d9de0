// This uses no texture. It makes plain loads, and blends with 11-bit integer weights.
#include "problem.hpp"

__global__ void remap(Image<const uchar4> source, Image<const float> map_x,
                      Image<const float> map_y, Image<uchar3> out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (!out.contains(x, y)) return;
  const int u = __float2int_rn(map_x.at(x, y) * 2048);
  const int v = __float2int_rn(map_y.at(x, y) * 2048);
  int3 sum = {1 << 21, 1 << 21, 1 << 21};
  for (int corner = 0; corner < 4; ++corner) {
    const int dx = corner & 1;
    const int dy = corner >> 1;
    const int weight =
        (dx == 1 ? u & 2047 : 2048 - (u & 2047)) * (dy == 1 ? v & 2047 : 2048 - (v & 2047));
    const uchar4 pixel = source.at(min(max((u >> 11) + dx, 0), source.width - 1),
                                   min(max((v >> 11) + dy, 0), source.height - 1));
    sum = {sum.x + weight * pixel.x, sum.y + weight * pixel.y, sum.z + weight * pixel.z};
  }
  out.at(x, y) = make_uchar3(sum.x >> 22, sum.y >> 22, sum.z >> 22);
}

cudaTextureDesc prepare(int /*width*/, int /*height*/) { return {}; }

void launch(Source source, Image<const float> map_x, Image<const float> map_y, Image<uchar3> out) {
  remap<<<dim3(ceil_div(out.width, 32), ceil_div(out.height, 4)), dim3(32, 4)>>>(source.pixels,
                                                                                 map_x, map_y, out);
}
