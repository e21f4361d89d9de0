// One kernel slides a window along a line. Two lambdas tell it how to read and write that line.
#include "problem.hpp"

constexpr int kRun = 16;
__constant__ Taps c_taps;

template <class Read, class Write>
__global__ void slide(int across, int length, Read read, Write write) {
  const int line = blockIdx.x * blockDim.x + threadIdx.x;
  if (line >= across) return;
  const int first = blockIdx.z * kRun;
  float window[kRun + kTaps - 1];
  int n = ((first - kRadius) % length + length) % length;
  for (float& value : window) {
    value = read(line, blockIdx.y, n);
    n = n + 1 == length ? 0 : n + 1;
  }
#pragma unroll
  for (int k = 0; k < kRun; ++k) {
    float even = 0;
    float odd = 0;
    for (int i = 0; i < kTaps; ++i) (i % 2 == 0 ? even : odd) += c_taps.weight[i] * window[k + i];
    if (first + k < length) write(line, blockIdx.y, first + k, even + odd);
  }
}

template <class Read, class Write>
void run(int across, int outer, int length, Read read, Write write) {
  slide<<<dim3(ceil_div(across, 64), outer, ceil_div(length, kRun)), 64>>>(across, length, read,
                                                                           write);
}

void prepare(const Taps& taps, int /*width*/, int /*height*/, int /*depth*/) {
  CUDA_CHECK(cudaMemcpyToSymbol(c_taps, &taps, sizeof taps));
}

void launch(Volume<const float> in, Volume<float> scratch, Volume<float> out) {
  run(
      in.width, in.depth, in.height, [=] __device__(int x, int z, int y) { return in.at(x, y, z); },
      [=] __device__(int x, int z, int y, float sum) { out.at(x, y, z) = sum; });
  run(
      in.height, in.depth, in.width,
      [=] __device__(int y, int z, int x) { return out.at(x, y, z); },
      [=] __device__(int y, int z, int x, float sum) { scratch.at(x, y, z) = sum; });
  run(
      in.width, in.height, in.depth,
      [=] __device__(int x, int y, int z) { return scratch.at(x, y, z); },
      [=] __device__(int x, int y, int z, float sum) { out.at(x, y, z) = sum; });
}
