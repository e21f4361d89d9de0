// One kernel handles any axis. It sums in doubles, goes through the taps backwards, and does the Z
// pass first.
#include "problem.hpp"

static Taps g_taps;

__global__ void pass(Volume<const float> from, Volume<float> to, int3 along, Taps taps) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x >= to.width || y >= to.height || z >= to.depth) return;
  double sum = 0;
  for (int d = kRadius; d >= -kRadius; --d) {
    const auto moved = [d](int n, int step, int length) {
      return step == 0 ? n : (n + d + kRadius * length) % length;
    };
    sum += double{taps.weight[d + kRadius]} * from.at(moved(x, along.x, to.width),
                                                      moved(y, along.y, to.height),
                                                      moved(z, along.z, to.depth));
  }
  to.at(x, y, z) = static_cast<float>(sum);
}

void prepare(const Taps& taps, int /*width*/, int /*height*/, int /*depth*/) { g_taps = taps; }

void launch(Volume<const float> in, Volume<float> scratch, Volume<float> out) {
  const dim3 grid(ceil_div(in.width, 16), ceil_div(in.height, 4), ceil_div(in.depth, 2));
  const dim3 block(16, 4, 2);
  pass<<<grid, block>>>(in, out, {0, 0, 1}, g_taps);
  pass<<<grid, block>>>(out, scratch, {0, 1, 0}, g_taps);
  pass<<<grid, block>>>(scratch, out, {1, 0, 0}, g_taps);
}
