// The reference: one kernel does both passes, and in the row pass each thread computes four
// neighbouring outputs. Those share most of their inputs, so five 16-byte loads from shared memory
// replace 68 loads of one float.
#include "problem.hpp"
#include "wide.cuh"

constexpr int kColumns = 128;  // There is one thread per column.
constexpr int kTileWidth = kColumns - 2 * kRadius;
constexpr int kRows = 40;
constexpr int kWarps = kColumns / 32;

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

  // Filter along the rows, from shared memory. Each warp takes a row, and each lane computes four
  // outputs of that row.
  const int x = threadIdx.x % 32 * 4;
  if (x >= kTileWidth || left + x >= out.width) return;
#pragma unroll
  for (int k = 0; k < kRows / kWarps; ++k) {
    const int r = k * kWarps + threadIdx.x / 32;
    float line[4 + 2 * kRadius];
    for (int i = 0; i < 4 + 2 * kRadius; i += 4) {
      const Group<float, 4> group = load_group<4>(tile[r], x + i);
      for (int n = 0; n < 4; ++n) line[i + n] = group.value[n];
    }
    const Group<float, 4> result{weigh(line), weigh(line + 1), weigh(line + 2), weigh(line + 3)};
    if (top + r < out.height) store_group(out.row(top + r), left + x, out.width, result);
  }
}

void prepare(const Taps& taps, int /*width*/, int /*height*/) {
  CUDA_CHECK(cudaMemcpyToSymbol(c_taps, &taps, sizeof taps));
}

void launch(Image<const float> in, Image<float> /*scratch*/, Image<float> out) {
  blur<<<dim3(ceil_div(in.width, kTileWidth), ceil_div(in.height, kRows)), kColumns>>>(in, out);
}
