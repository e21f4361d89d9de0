// Step 2: in the Y and Z passes, each thread computes 16 outputs. It keeps the 32 values that they
// need in registers, so each value is loaded twice instead of 17 times.
#include "problem.hpp"

constexpr int kThreads = 256;
constexpr int kOutputs = 16;

enum class Axis : uint8_t { Y, Z };

__constant__ Taps c_taps;

// Wraps an index around into the range 0 to length - 1. For example, wrap(-1, 5) is 4.
__device__ int wrap(int n, int length) {
  if (n >= 0 && n < length) return n;
  n %= length;
  return n < 0 ? n + length : n;
}

__global__ void blur_x(Volume<const float> in, Volume<float> out) {
  __shared__ float line[kThreads + 2 * kRadius];
  const int start = blockIdx.x * kThreads;
  const int count = min(kThreads, in.width - start);

  for (int n = threadIdx.x; n < count + 2 * kRadius; n += kThreads) {
    line[n] = in.at(wrap(start + n - kRadius, in.width), blockIdx.y, blockIdx.z);
  }
  __syncthreads();

  const int n = threadIdx.x;
  if (n >= count) return;
  float sum = 0;
  for (int i = 0; i < kTaps; ++i) sum += c_taps.weight[i] * line[n + i];
  out.at(start + n, blockIdx.y, blockIdx.z) = sum;
}

template <Axis Along>
__global__ void blur_across(Volume<const float> in, Volume<float> out) {
  const int x = blockIdx.x * kThreads + threadIdx.x;
  const int start = blockIdx.y * kOutputs;
  const int other = blockIdx.z;  // z in the Y pass, and y in the Z pass
  if (x >= in.width) return;

  const int length = Along == Axis::Y ? in.height : in.depth;
  int n = wrap(start - kRadius, length);
  float window[kOutputs + 2 * kRadius];
#pragma unroll
  for (float& value : window) {
    value = Along == Axis::Y ? in.at(x, n, other) : in.at(x, other, n);
    if (++n == length) n = 0;
  }
#pragma unroll
  for (int k = 0; k < kOutputs; ++k) {
    float sum = 0;
    for (int i = 0; i < kTaps; ++i) sum += c_taps.weight[i] * window[k + i];
    if (start + k >= length) continue;
    (Along == Axis::Y ? out.at(x, start + k, other) : out.at(x, other, start + k)) = sum;
  }
}

void prepare(const Taps& taps, int /*width*/, int /*height*/, int /*depth*/) {
  CUDA_CHECK(cudaMemcpyToSymbol(c_taps, &taps, sizeof taps));
}

void launch(Volume<const float> in, Volume<float> scratch, Volume<float> out) {
  const int across = ceil_div(in.width, kThreads);
  const int h = in.height;
  const int d = in.depth;
  blur_x<<<dim3(across, h, d), kThreads>>>(in, out);
  blur_across<Axis::Y><<<dim3(across, ceil_div(h, kOutputs), d), kThreads>>>(out, scratch);
  blur_across<Axis::Z><<<dim3(across, ceil_div(d, kOutputs), h), kThreads>>>(scratch, out);
}
