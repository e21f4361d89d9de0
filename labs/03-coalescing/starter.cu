// The forum's kernel. A block loads one line of the volume into shared memory, and filters it.
// Neighbouring threads take neighbouring elements of the line, whichever axis the line follows.
#include "problem.hpp"

constexpr int kThreads = 256;

enum class Axis : uint8_t { X, Y, Z };

__constant__ Taps c_taps;

__device__ int wrap(int n, int length) {
  if (n >= 0 && n < length) return n;
  n %= length;
  return n < 0 ? n + length : n;
}

// Returns element n of the line that this block filters.
template <Axis Along, class T>
__device__ T& element(Volume<T> volume, int n) {
  if (Along == Axis::X) return volume.at(n, blockIdx.x, blockIdx.y);
  if (Along == Axis::Y) return volume.at(blockIdx.x, n, blockIdx.y);
  return volume.at(blockIdx.x, blockIdx.y, n);
}

template <Axis Along>
__global__ void blur(Volume<const float> in, Volume<float> out, int length) {
  __shared__ float line[kThreads + 2 * kRadius];
  const int start = blockIdx.z * kThreads;  // A long line is split among several blocks.
  const int count = min(kThreads, length - start);

  for (int n = threadIdx.x; n < count + 2 * kRadius; n += kThreads) {
    line[n] = element<Along>(in, wrap(start + n - kRadius, length));
  }
  __syncthreads();

  const int n = threadIdx.x;
  if (n >= count) return;
  float sum = 0;
  for (int i = 0; i < kTaps; ++i) sum += c_taps.weight[i] * line[n + i];
  element<Along>(out, start + n) = sum;
}

void prepare(const Taps& taps, int /*width*/, int /*height*/, int /*depth*/) {
  CUDA_CHECK(cudaMemcpyToSymbol(c_taps, &taps, sizeof taps));
}

void launch(Volume<const float> in, Volume<float> scratch, Volume<float> out) {
  const int w = in.width;
  const int h = in.height;
  const int d = in.depth;
  blur<Axis::X><<<dim3(h, d, ceil_div(w, kThreads)), kThreads>>>(in, out, w);
  blur<Axis::Y><<<dim3(w, d, ceil_div(h, kThreads)), kThreads>>>(out, scratch, h);
  blur<Axis::Z><<<dim3(w, h, ceil_div(d, kThreads)), kThreads>>>(scratch, out, d);
}
