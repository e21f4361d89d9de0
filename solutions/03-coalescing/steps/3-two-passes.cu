// Step 3: the volume goes through memory twice instead of three times. The first kernel filters
// along y in registers, and then along x through shared memory. The second kernel filters along z.
#include "problem.hpp"
#include "wide.cuh"

constexpr int kTileWidth = 256;
constexpr int kColumns = kTileWidth + 2 * kRadius;  // There is one thread per column.
constexpr int kRows = 16;
constexpr int kQuads = kTileWidth / 4;  // groups of four outputs per row
constexpr int kThreadsZ = 256;
constexpr int kSlices = 16;

__constant__ Taps c_taps;

// Wraps an index around into the range 0 to length - 1. For example, wrap(-1, 5) is 4.
__device__ int wrap(int n, int length) {
  if (n >= 0 && n < length) return n;
  n %= length;
  return n < 0 ? n + length : n;
}

// Applies the 17 taps to window[0] to window[16], which gives the output for window[8].
__device__ float weigh(const float* window) {
  float sum = 0;
#pragma unroll
  for (int i = 0; i < kTaps; ++i) sum += c_taps.weight[i] * window[i];
  return sum;
}

// Fills the window with elements `first`, `first + 1` and so on of a line, wrapping around at its
// length. Element n of the line is line[n * stride].
template <int Size>
__device__ void load_window(float (&window)[Size], const float* line, int stride, int first,
                            int length) {
  int n = wrap(first, length);
#pragma unroll
  for (float& value : window) {
    value = line[ptrdiff_t{n} * stride];
    if (++n == length) n = 0;
  }
}

__global__ void blur_xy(Volume<const float> in, Volume<float> out) {
  __shared__ alignas(16) float tile[kRows][kColumns];
  const int left = blockIdx.x * kTileWidth;
  const int top = blockIdx.y * kRows;
  const int z = blockIdx.z;

  const int column = threadIdx.x;
  float window[kRows + 2 * kRadius];
  load_window(window, &in.at(wrap(left + column - kRadius, in.width), 0, z),
              in.pitch / sizeof(float), top - kRadius, in.height);
#pragma unroll
  for (int r = 0; r < kRows; ++r) tile[r][column] = weigh(window + r);
  __syncthreads();

  // Now each thread computes four neighbouring outputs of a row. The 20 values that they need take
  // five 16-byte loads from the tile.
  const int x = column % kQuads * 4;
  if (column >= kTileWidth || left + x >= out.width) return;
#pragma unroll
  for (int k = 0; k < kRows / 4; ++k) {
    const int r = 4 * k + column / kQuads;
    float line[4 + 2 * kRadius];
    for (int i = 0; i < 4 + 2 * kRadius; i += 4) {
      const Group<float, 4> group = load_group<4>(tile[r], x + i);
      for (int n = 0; n < 4; ++n) line[i + n] = group.value[n];
    }
    const Group<float, 4> result{weigh(line), weigh(line + 1), weigh(line + 2), weigh(line + 3)};
    if (top + r < out.height) store_group(out.row(top + r, z), left + x, out.width, result);
  }
}

__global__ void blur_z(Volume<const float> in, Volume<float> out) {
  const int x = blockIdx.x * kThreadsZ + threadIdx.x;
  const int y = blockIdx.y;
  const int front = blockIdx.z * kSlices;
  if (x >= in.width) return;

  float window[kSlices + 2 * kRadius];
  const int slice = in.height * (in.pitch / sizeof(float));
  load_window(window, &in.at(x, y, 0), slice, front - kRadius, in.depth);
#pragma unroll
  for (int k = 0; k < kSlices; ++k) {
    const float sum = weigh(window + k);
    if (front + k < out.depth) out.at(x, y, front + k) = sum;
  }
}

void prepare(const Taps& taps, int /*width*/, int /*height*/, int /*depth*/) {
  CUDA_CHECK(cudaMemcpyToSymbol(c_taps, &taps, sizeof taps));
}

void launch(Volume<const float> in, Volume<float> scratch, Volume<float> out) {
  const dim3 grid_xy(ceil_div(in.width, kTileWidth), ceil_div(in.height, kRows), in.depth);
  const dim3 grid_z(ceil_div(in.width, kThreadsZ), in.height, ceil_div(in.depth, kSlices));
  blur_xy<<<grid_xy, kColumns>>>(in, scratch);
  blur_z<<<grid_z, kThreadsZ>>>(scratch, out);
}
