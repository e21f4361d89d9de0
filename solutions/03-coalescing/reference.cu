// The reference: one trip through memory. A block walks along z. It filters each slice of its
// tile along y and x, and adds the result to 17 running sums in registers, one of which is then
// complete. The limit is the rate of instructions: 51 multiplies an output, and the halo's.
#include "problem.hpp"
#include "wide.cuh"

constexpr int kTileWidth = 64;
constexpr int kTileHeight = 32;
constexpr int kSlices = 64;                             // that one block stores
constexpr int kThreads = kTileWidth / 4 * kTileHeight;  // four outputs a thread
constexpr int kColumns = kTileWidth + 2 * kRadius;
constexpr int kRun = 8;  // rows that a thread filters along y
constexpr int kWindow = kRun + 2 * kRadius;

__constant__ Taps c_taps;

__device__ int wrap(int n, int length) {
  if (n >= 0 && n < length) return n;
  n %= length;
  return n < 0 ? n + length : n;
}

__device__ float weigh(const float* window) {
  float sum = 0;
#pragma unroll
  for (int i = 0; i < kTaps; ++i) sum += c_taps.weight[i] * window[i];
  return sum;
}

__global__ void __launch_bounds__(kThreads, 512 / kThreads)
    blur(Volume<const float> in, Volume<float> out) {
  // Two tiles take turns, so that one barrier a slice is enough.
  __shared__ alignas(16) float tiles[2][kTileHeight][kColumns];
  __shared__ alignas(16) unsigned row_offset[kTileHeight + 2 * kRadius];
  const int left = blockIdx.x * kTileWidth;
  const int top = blockIdx.y * kTileHeight;
  const int front = blockIdx.z * kSlices;
  const int thread = threadIdx.x;
  if (thread < kTileHeight + 2 * kRadius) {
    row_offset[thread] = wrap(top + thread - kRadius, in.height) * (in.pitch / sizeof(float));
  }
  __syncthreads();

  // Along y a thread has a run of rows in one column; along x and z, four neighbours in one row.
  const int column = thread % kColumns;
  const int run = thread / kColumns * kRun;
  const bool has_run = run < kTileHeight;
  const int source_x = wrap(left + column - kRadius, in.width);
  const int x = thread % (kTileWidth / 4) * 4;
  const int y = thread / (kTileWidth / 4);

  int source_z = wrap(front - kRadius, in.depth);
  float window[kWindow];
  const auto load_next_slice = [&] {
    const float* line = &in.at(source_x, 0, source_z);
#pragma unroll
    for (int r = 0; r < kWindow; ++r) window[r] = line[row_offset[run + r]];
    if (++source_z == in.depth) source_z = 0;
  };
  if (has_run) load_next_slice();

  float partial[kTaps][4] = {};  // partial[i] holds taps 0 to i of an output still to come
  const int end = min(front + kSlices, in.depth);
  for (int z = front - 2 * kRadius; z < end; ++z) {
    auto& tile = tiles[z & 1];
    if (has_run) {
#pragma unroll
      for (int r = 0; r < kRun; ++r) tile[run + r][column] = weigh(window + r);
      load_next_slice();  // it arrives while the rest of this slice is worked on
    }
    __syncthreads();

    float line[4 + 2 * kRadius];
    for (int i = 0; i < 4 + 2 * kRadius; i += 4) {
      const Group<float, 4> group = load_group<4>(tile[y], x + i);
      for (int n = 0; n < 4; ++n) line[i + n] = group.value[n];
    }
    Group<float, 4> result{};
#pragma unroll
    for (int n = 0; n < 4; ++n) {
      const float value = weigh(line + n);
      for (int i = kTaps - 1; i > 0; --i)
        partial[i][n] = partial[i - 1][n] + c_taps.weight[i] * value;
      partial[0][n] = c_taps.weight[0] * value;
      result.value[n] = partial[kTaps - 1][n];
    }
    if (z >= front && top + y < out.height)
      store_group(out.row(top + y, z), left + x, out.width, result);
  }
}

void prepare(const Taps& taps, int /*width*/, int /*height*/, int /*depth*/) {
  CUDA_CHECK(cudaMemcpyToSymbol(c_taps, &taps, sizeof taps));
}

void launch(Volume<const float> in, Volume<float> /*scratch*/, Volume<float> out) {
  const dim3 grid(ceil_div(in.width, kTileWidth), ceil_div(in.height, kTileHeight),
                  ceil_div(in.depth, kSlices));
  blur<<<grid, kThreads>>>(in, out);
}
