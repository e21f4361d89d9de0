// This kernel is correct but slow, because the lanes of a warp work on one column of the image.
#include "problem.hpp"

constexpr int kThreads = 256;

__global__ void invert(Image<const uint8_t> in, Image<uint8_t> out) {
  const int x = blockIdx.y;
  const int y = blockIdx.x * kThreads + threadIdx.x;
  if (out.contains(x, y)) out.at(x, y) = 255 - in.at(x, y);
}

void prepare(int /*width*/, int /*height*/) {}

void launch(Image<const uint8_t> in, Image<uint8_t> out) {
  invert<<<dim3(ceil_div(out.height, kThreads), out.width), kThreads>>>(in, out);
}
