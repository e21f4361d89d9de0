// Step 1: the lanes run along x in every pass. The Y and Z passes no longer use shared memory, and
// they load each value 17 times. They are still faster, because the lanes of a warp now share
// sectors.
#include "problem.hpp"

constexpr int kThreads = 256;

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
  const int y = blockIdx.y;
  const int z = blockIdx.z;
  if (x >= in.width) return;

  const int length = Along == Axis::Y ? in.height : in.depth;
  int n = wrap((Along == Axis::Y ? y : z) - kRadius, length);
  float sum = 0;
  for (const float weight : c_taps.weight) {
    sum += weight * (Along == Axis::Y ? in.at(x, n, z) : in.at(x, y, n));
    if (++n == length) n = 0;
  }
  out.at(x, y, z) = sum;
}

void prepare(const Taps& taps, int /*width*/, int /*height*/, int /*depth*/) {
  CUDA_CHECK(cudaMemcpyToSymbol(c_taps, &taps, sizeof taps));
}

void launch(Volume<const float> in, Volume<float> scratch, Volume<float> out) {
  const dim3 grid(ceil_div(in.width, kThreads), in.height, in.depth);
  blur_x<<<grid, kThreads>>>(in, out);
  blur_across<Axis::Y><<<grid, kThreads>>>(out, scratch);
  blur_across<Axis::Z><<<grid, kThreads>>>(scratch, out);
}
