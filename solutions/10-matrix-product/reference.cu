// The reference: nearly every instruction is a multiply-add. Every load moves four floats, and is
// issued well before its values are needed. The next pair of tiles comes from global memory while
// the current pair is multiplied. Likewise, the values for the next k come from shared memory while
// those for the current k are used.
//
// A block of 128 threads computes 128x128 elements of `c`, and each thread computes 8x16 of them.
#include "problem.hpp"
#include "wide.cuh"

using Four = Group<float, 4>;

// A thread's elements form kDown by kAcross squares of 4x4. The lanes of a warp are arranged 4 down
// and 8 across, so that together they need only a few different values from shared memory. A
// thread's squares are therefore 16 rows and 32 columns apart.
constexpr int kDown = 2;
constexpr int kAcross = 4;
constexpr int kWarps = 4;  // warps per block, one below another
constexpr int kDepth = 8;  // the length of a tile along k
constexpr int kThreads = 32 * kWarps;
constexpr int kHeight = kWarps * kDown * 16;
constexpr int kWidth = kAcross * 32;
constexpr int kLoadsOfA = kHeight * kDepth / 4 / kThreads;  // loads per thread, for one tile
constexpr int kLoadsOfB = kWidth * kDepth / 4 / kThreads;

// The tile of `a` is stored transposed, so that one load gives the values of four rows. Its 4
// floats of padding spread the stores to it over the banks.
struct Tiles {
  alignas(16) float a[kDepth][kHeight + 4];
  alignas(16) float b[kDepth][kWidth];
};

// Moves this thread's share of a pair of tiles from global memory to shared memory. The values wait
// in registers between a load and store(), so the thread can do other work while they arrive.
class Carrier {
 public:
  // Rows and columns past the edge of a matrix are replaced by its last ones. They affect only sums
  // that are never stored.
  __device__ Carrier(Image<const float> a, Image<const float> b, int left, int top)
      : b_pitch_(b.pitch / 4) {
    for (int i = 0; i < kLoadsOfA; ++i) a_[i] = a.row(min(top + a_row(i), a.height - 1)) + a_k();
    b_ = b.data + b_k(0) * b_pitch_ + min(left + b_column(), (b.width - 1) / 4 * 4);
  }

  // Loads the last pair of tiles, which begins at k = start. Values at or past k = depth are zero.
  __device__ void load_last(int start, int depth) {
    for (int i = 0; i < kLoadsOfA; ++i)
      from_a_[i] = load_group_or_zeros<4>(a_[i], start, depth - a_k());
    for (int i = 0; i < kLoadsOfB; ++i)
      from_b_[i] =
          start + b_k(i) < depth ? load_group<4>(b_, (start + i * kRowsOfB) * b_pitch_) : Four{};
  }

  // Loads the next pair of whole tiles, beginning with the pair at k = 0.
  __device__ void load_next() {
    for (int i = 0; i < kLoadsOfA; ++i) {
      from_a_[i] = load_group<4>(a_[i], 0);
      a_[i] += kDepth;
    }
    for (int i = 0; i < kLoadsOfB; ++i) from_b_[i] = load_group<4>(b_, i * kRowsOfB * b_pitch_);
    b_ += kDepth * b_pitch_;
  }

  // Stores the values that were loaded last into shared memory.
  __device__ void store(Tiles& tiles) const {
    for (int i = 0; i < kLoadsOfA; ++i) {
      for (int k = 0; k < 4; ++k) tiles.a[a_k() + k][a_row(i)] = from_a_[i].value[k];
    }
    for (int i = 0; i < kLoadsOfB; ++i)
      *reinterpret_cast<Four*>(&tiles.b[b_k(i)][b_column()]) = from_b_[i];
  }

 private:
  static constexpr int kRowsOfB = 4 * kThreads / kWidth;  // rows that the block loads at once

  // These give the position, within a tile, of the four floats that this thread moves in load i.
  __device__ static int a_k() { return 4 * threadIdx.x % kDepth; }
  __device__ static int a_row(int i) { return 4 * (i * kThreads + threadIdx.x) / kDepth; }
  __device__ static int b_k(int i) { return i * kRowsOfB + 4 * threadIdx.x / kWidth; }
  __device__ static int b_column() { return 4 * threadIdx.x % kWidth; }

  const float* a_[kLoadsOfA];  // where this thread's next loads begin
  const float* b_;
  int b_pitch_;
  Four from_a_[kLoadsOfA];  // the values on their way to shared memory
  Four from_b_[kLoadsOfB];
};

// The values of `a` and `b` that a thread needs for one k.
struct Factors {
  Four a[kDown];
  Four b[kAcross];

  __device__ void load(const Tiles& tiles, int k, int x, int y) {
    for (int j = 0; j < kDown; ++j) a[j] = load_group<4>(tiles.a[k], y + 16 * j);
    for (int i = 0; i < kAcross; ++i) b[i] = load_group<4>(tiles.b[k], x + 32 * i);
  }

  __device__ void add_products(Four (&sum)[4 * kDown][kAcross]) const {
#pragma unroll
    for (int j = 0; j < 4 * kDown; ++j) {
#pragma unroll
      for (int i = 0; i < 4 * kAcross; ++i)
        sum[j][i / 4].value[i % 4] += a[j / 4].value[j % 4] * b[i / 4].value[i % 4];
    }
  }
};

__global__ void __launch_bounds__(kThreads, 2)
    multiply(Image<const float> a, Image<const float> b, Image<float> c) {
  __shared__ Tiles tiles[2];
  const int left = blockIdx.x * kWidth;
  const int top = blockIdx.y * kHeight;
  const int lane = threadIdx.x % 32;
  const int warp = threadIdx.x / 32;
  // (x, y) is the corner of the thread's first square, within the block's part of `c`.
  const int x = lane / 2 % 8 * 4;
  const int y = warp * kDown * 16 + (lane / 16 * 2 + lane % 2) * 4;

  // The last pair of tiles is multiplied first. Only that pair can be shorter than kDepth, so the
  // main loop needs no guards.
  int tiles_left = (a.width - 1) / kDepth;
  Carrier carrier(a, b, left, top);
  carrier.load_last(tiles_left * kDepth, a.width);
  carrier.store(tiles[0]);
  __syncthreads();

  // `turn` says which pair of tiles is being read. Just before its last k is multiplied, the next
  // pair is stored, so that the values for the next k can come from that pair.
  Four sum[4 * kDown][kAcross] = {};
  Factors factors[2];
  factors[0].load(tiles[0], 0, x, y);
  int turn = 0;
  for (; tiles_left > 0; --tiles_left) {
    carrier.load_next();
#pragma unroll
    for (int k = 0; k < kDepth; ++k) {
      if (k == kDepth - 1) {
        turn ^= 1;
        carrier.store(tiles[turn]);
        __syncthreads();
      }
      factors[(k + 1) % 2].load(tiles[turn], (k + 1) % kDepth, x, y);
      factors[k % 2].add_products(sum);
    }
  }
  // Multiply the pair that is still in shared memory. There is nothing left to load.
#pragma unroll 1
  for (int k = 0; k < kDepth; ++k) {
    factors[0].load(tiles[turn], k, x, y);
    factors[0].add_products(sum);
  }

#pragma unroll
  for (int j = 0; j < 4 * kDown; ++j) {
    const int row = top + y + j / 4 * 16 + j % 4;
    if (row >= c.height) continue;
    for (int i = 0; i < kAcross; ++i)
      store_group(c.row(row), left + x + 32 * i, c.width, sum[j][i]);
  }
}

void prepare(int /*m*/, int /*n*/, int /*k*/) {}

void launch(Image<const float> a, Image<const float> b, Image<float> c) {
  multiply<<<dim3(ceil_div(c.width, kWidth), ceil_div(c.height, kHeight)), kThreads>>>(a, b, c);
}
