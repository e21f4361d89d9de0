// The lanes of a warp work on neighbouring pixels of one row, so they share sectors.
#include "problem.hpp"

constexpr int kThreads = 256;

__global__ void invert(Image<const uint8_t> in, Image<uint8_t> out) {
  const int x = blockIdx.x * kThreads + threadIdx.x;
  const int y = blockIdx.y;
  if (out.contains(x, y)) out.at(x, y) = 255 - in.at(x, y);
}

void prepare(int /*width*/, int /*height*/) {}

void launch(Image<const uint8_t> in, Image<uint8_t> out) {
  invert<<<dim3(ceil_div(out.width, kThreads), out.height), kThreads>>>(in, out);
}
