// The reference: one kernel filters along all three axes, so the volume goes through memory once.
//
// A block takes a tile of 64x32 positions, and moves it through the volume along z, one slice at a
// time. For each slice, it does three things:
//
//   1. It filters along y, from registers into shared memory, as step 3 does.
//   2. It filters along x, from shared memory, also as step 3 does.
//   3. It filters along z, by adding each result to 17 running sums in registers. One of those
//      sums is then complete, and is stored.
//
// The kernel is limited by its instructions: it needs 51 multiplications per output, and some more
// for the halo.
#include "problem.hpp"
#include "wide.cuh"

constexpr int kTileWidth = 64;
constexpr int kTileHeight = 32;
constexpr int kSlices = 64;                             // slices of output per block
constexpr int kThreads = kTileWidth / 4 * kTileHeight;  // Each thread has four outputs per slice.
constexpr int kColumns = kTileWidth + 2 * kRadius;      // the tile's width, with its halo
constexpr int kRun = 8;                      // rows that a thread filters along y, called its run
constexpr int kWindow = kRun + 2 * kRadius;  // the input rows that one run needs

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

// __launch_bounds__ tells the compiler that a block has 512 threads, and that only one block needs
// to fit on a multiprocessor. Each thread may then use up to 128 registers, which it needs for its
// sums.
__global__ void __launch_bounds__(kThreads, 512 / kThreads)
    blur(Volume<const float> in, Volume<float> out) {
  // A tile holds one slice after it has been filtered along y. Even and odd slices use different
  // tiles. A fast thread can then write the next slice while a slow one still reads this slice, so
  // one barrier per slice is enough.
  __shared__ alignas(16) float tiles[2][kTileHeight][kColumns];
  // For each input row that the block needs, this holds the row's distance from the start of a
  // slice, in floats. It is the same in every slice, so the wrapping is worked out only once.
  __shared__ alignas(16) unsigned row_offset[kTileHeight + 2 * kRadius];
  const int left = blockIdx.x * kTileWidth;  // (left, top, front) is the block's first output.
  const int top = blockIdx.y * kTileHeight;
  const int front = blockIdx.z * kSlices;
  const int thread = threadIdx.x;
  if (thread < kTileHeight + 2 * kRadius) {
    row_offset[thread] = wrap(top + thread - kRadius, in.height) * (in.pitch / sizeof(float));
  }
  __syncthreads();

  // Each thread has two roles. In the Y pass, it filters a run of 8 rows in one column. The tile
  // has 80 columns with 4 runs each, so only the first 320 threads have a run.
  const int column = thread % kColumns;
  const int run = thread / kColumns * kRun;  // the first row of the thread's run
  const bool has_run = run < kTileHeight;
  const int source_x = wrap(left + column - kRadius, in.width);

  // In the X and Z passes, every thread takes four neighbouring positions, starting at (x, y).
  const int x = thread % (kTileWidth / 4) * 4;
  const int y = thread / (kTileWidth / 4);

  // `window` holds the inputs of the thread's run in one slice. The first slice that the block
  // needs is kRadius slices before its first output.
  int source_z = wrap(front - kRadius, in.depth);
  float window[kWindow];
  const auto load_next_slice = [&] {
    const float* line = &in.at(source_x, 0, source_z);
#pragma unroll
    for (int r = 0; r < kWindow; ++r) window[r] = line[row_offset[run + r]];
    if (++source_z == in.depth) source_z = 0;
  };
  if (has_run) load_next_slice();

  // partial[i][n] is the sum of taps 0 to i of an output that is not yet complete, at the thread's
  // position n.
  float partial[kTaps][4] = {};
  const int end = min(front + kSlices, in.depth);
  // The round for z takes in input slice z + kRadius, which is the last one that output slice z
  // needs. The first 16 rounds only fill the running sums, and store nothing.
  for (int z = front - 2 * kRadius; z < end; ++z) {
    auto& tile = tiles[z & 1];

    // The Y pass. The next slice is requested as soon as `window` is free, so that it arrives while
    // the X and Z passes run.
    if (has_run) {
#pragma unroll
      for (int r = 0; r < kRun; ++r) tile[run + r][column] = weigh(window + r);
      load_next_slice();
    }
    __syncthreads();

    // The X pass. Four neighbouring outputs need 20 values, which take five 16-byte loads.
    float line[4 + 2 * kRadius];
    for (int i = 0; i < 4 + 2 * kRadius; i += 4) {
      const Group<float, 4> group = load_group<4>(tile[y], x + i);
      for (int n = 0; n < 4; ++n) line[i + n] = group.value[n];
    }
    Group<float, 4> result{};
#pragma unroll
    for (int n = 0; n < 4; ++n) {
      const float value = weigh(line + n);
      // The Z pass. Every running sum gains its next tap and moves up one place, and a new sum
      // starts at place 0. The sum that reaches the top has all 17 taps, so it is complete.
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
