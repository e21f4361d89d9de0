// Step 2: one kernel does both passes. The result of the first pass stays in shared memory, which
// halves the traffic to DRAM. The kernel is now limited by its 17 loads from shared memory per
// output.
#include "problem.hpp"

constexpr int kColumns = 128;  // There is one thread per column.
constexpr int kTileWidth = kColumns - 2 * kRadius;
constexpr int kRows = 40;

__constant__ Taps c_taps;

// Applies the 17 taps to window[0] to window[16], which gives the output for window[8].
__device__ float weigh(const float* window) {
  float sum = 0;
#pragma unroll
  for (int i = 0; i < kTaps; ++i) sum += c_taps.weight[i] * window[i];
  return sum;
}

__global__ void blur(Image<const float> in, Image<float> out) {
  __shared__ alignas(16) float tile[kRows][kColumns];
  const int left = blockIdx.x * kTileWidth;
  const int top = blockIdx.y * kRows;

  // Filter down a column, in registers. Every load is issued before the first value is needed.
  const int column = threadIdx.x;
  const int source_x = left + column - kRadius;
  float window[kRows + 2 * kRadius];
#pragma unroll
  for (int r = 0; r < kRows + 2 * kRadius; ++r) {
    const int y = top + r - kRadius;
    window[r] = in.contains(source_x, y) ? in.at(source_x, y) : 0;
  }
#pragma unroll
  for (int r = 0; r < kRows; ++r) tile[r][column] = weigh(window + r);
  __syncthreads();

  // Filter along the rows, from shared memory.
  if (column >= kTileWidth || left + column >= out.width) return;
  for (int r = 0; r < min(kRows, out.height - top); ++r) {
    out.at(left + column, top + r) = weigh(&tile[r][column]);
  }
}

void prepare(const Taps& taps, int /*width*/, int /*height*/) {
  CUDA_CHECK(cudaMemcpyToSymbol(c_taps, &taps, sizeof taps));
}

void launch(Image<const float> in, Image<float> /*scratch*/, Image<float> out) {
  blur<<<dim3(ceil_div(in.width, kTileWidth), ceil_div(in.height, kRows)), kColumns>>>(in, out);
}
