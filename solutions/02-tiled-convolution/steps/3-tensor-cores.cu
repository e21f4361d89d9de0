// A further step, beyond the reference: the tensor cores do the multiplications. It needs the ideas
// of lab 11.
//
// Filtering a row of pixels with one row of the mask is a product of two matrices. Each row of the
// left one is a window of 32 pixels. Each column of the right one makes one output: it has the
// mask's row beside the pixels that this output needs, and zeros elsewhere. Such a matrix is called
// banded. Most of the multiplications are by zero, but the tensor cores have speed to spare.
//
// A warp cuts 256 pixels of an image row into 16 segments of 16. A segment's window has 8 more
// pixels on each side. Each row is loaded once, straight into registers, and serves every mask row
// from there.
#include "bytes.cuh"
#include "problem.hpp"

constexpr int kSegment = 16;
constexpr int kMargin = 8;
constexpr int kWarpWidth = 16 * kSegment;
constexpr int kWarps = 4;  // per block, one below another

// These were the fastest on an H100. More rows per warp share more of their loads, but take more
// registers, so that fewer blocks fit on a multiprocessor.
template <int Radius>
constexpr int kRowsPerWarp = Radius < 4 ? 8 : 10;
template <int Radius>
constexpr int kBlocksThatFit = Radius < 4 ? 5 : 4;

// The lanes work in 8 groups of 4. Group g has the windows of segments g and g + 8, and member m of
// the group has words m and m + 4 of each. Each word is loaded by itself, so that it can land in
// the register where the tensor cores need it. One product gives 8 outputs per segment, so it takes
// two.
using Bytes = Group<unsigned, 2>;
struct Windows {
  Bytes left, right;
};

// A lane's part of the two banded matrices of one mask row. Group g has column g of each, and
// member m has the weights for those same two words.
struct alignas(16) Band {
  Bytes weights[2];
};
__device__ Band bands[kMaxSide][32];
static int mask_shift;

// sums += windows * weights, for the whole warp. Member m of a group gets columns 2m and 2m + 1 of
// its left segment, and then of its right one.
__device__ void multiply_add(int (&sums)[4], const Windows& windows, const Bytes& weights) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k32.row.col.s32.u8.s8.s32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, "
      "%9}, {%0, %1, %2, %3};"
      : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
      : "r"(windows.left.value[0]), "r"(windows.right.value[0]), "r"(windows.left.value[1]),
        "r"(windows.right.value[1]), "r"(weights.value[0]), "r"(weights.value[1]));
#else
  // Older cards do a quarter of that at a time.
#pragma unroll
  for (int part = 0; part < 4; ++part) {
    const int side = part / 2;
    const int word = part % 2;
    asm("mma.sync.aligned.m8n8k16.row.col.s32.u8.s8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+r"(sums[2 * side]), "+r"(sums[2 * side + 1])
        : "r"((side == 0 ? windows.left : windows.right).value[word]), "r"(weights.value[word]));
  }
#endif
}

// Four neighboring outputs of one segment. `side` is 0 for the left segment and 1 for the right.
__device__ Group<unsigned, 1> finish(const int (&sums)[2][4], int side, int shift) {
  const auto level = [&](int product, int i) { return abs(sums[product][2 * side + i]) >> shift; };
  return {{pack_saturated(level(0, 0), level(0, 1), level(1, 0), level(1, 1))}};
}

// Most warps are far from the image's edges, and their version of this has no tests of bounds.
template <int Radius, bool IsInside>
__device__ void convolve_rows(Image<const uint8_t> in, Image<uint8_t> out, int left, int top,
                              int shift) {
  constexpr int kRows = kRowsPerWarp<Radius>;
  const int lane = threadIdx.x;
  const int store_x = left + 4 * lane;
  const int load_x = store_x - kMargin;

  const auto word = [&](int x, int y) {
    return IsInside ? *reinterpret_cast<const unsigned*>(&in.at(x, y))
                    : load_words<1>(in, x, y).value[0];
  };
  const auto load = [&](int x, int y) { return Bytes{{word(x, y), word(x + kSegment, y)}}; };
  Windows rows[kRows + 2 * Radius];
#pragma unroll
  for (int r = 0; r < kRows + 2 * Radius; ++r)
    rows[r] = {load(load_x, top + r - Radius), load(load_x + kWarpWidth / 2, top + r - Radius)};
  Band band[2 * Radius + 1];
#pragma unroll
  for (int j = 0; j <= 2 * Radius; ++j) band[j] = bands[j][lane];

#pragma unroll
  for (int r = 0; r < kRows; ++r) {
    if (!IsInside && top + r >= out.height) return;
    int sums[2][4] = {};
#pragma unroll
    for (int j = 0; j <= 2 * Radius; ++j) {
      multiply_add(sums[0], rows[r + j], band[j].weights[0]);
      multiply_add(sums[1], rows[r + j], band[j].weights[1]);
    }
#pragma unroll
    for (int side = 0; side < 2; ++side) {
      const int x = store_x + side * kWarpWidth / 2;
      store_words(out.row(top + r), x, IsInside ? x + 4 : out.width, finish(sums, side, shift));
    }
  }
}

template <int Radius>
__global__ void __launch_bounds__(32 * kWarps, kBlocksThatFit<Radius>)
    convolve(Image<const uint8_t> in, Image<uint8_t> out, int shift) {
  constexpr int kRows = kRowsPerWarp<Radius>;
  const int left = blockIdx.x * kWarpWidth;
  const int top = (blockIdx.y * kWarps + threadIdx.y) * kRows;
  if (in.contains(left - kMargin, top - Radius) &&
      in.contains(left + kWarpWidth + kMargin - 1, top + kRows + Radius - 1)) {
    convolve_rows<Radius, true>(in, out, left, top, shift);
  } else if (out.contains(left, top)) {
    convolve_rows<Radius, false>(in, out, left, top, shift);
  }
}

// Columns 2m and 2m + 1 of the two products are made to be outputs 4m to 4m + 3 of the segment, so
// that a lane can store its four as one word.
static Band band_of(const Mask& mask, int mask_row, int lane) {
  Band band{};
  const int column = lane / 4;
  for (int product = 0; product < 2; ++product) {
    const int output = 4 * (column / 2) + 2 * product + column % 2;
    auto* weights = reinterpret_cast<int8_t*>(band.weights[product].value);
    for (int byte = 0; byte < 8; ++byte) {
      const int in_window = 4 * (lane % 4) + byte % 4 + byte / 4 * kSegment;
      const int tap = in_window - kMargin - output + mask.radius;
      if (tap >= 0 && tap < kMaxSide) weights[byte] = mask.weight[mask_row][tap];
    }
  }
  return band;
}

void prepare(const Mask& mask, int /*width*/, int /*height*/) {
  Band all[kMaxSide][32];
  for (int j = 0; j < kMaxSide; ++j) {
    for (int lane = 0; lane < 32; ++lane) all[j][lane] = band_of(mask, j, lane);
  }
  CUDA_CHECK(cudaMemcpyToSymbol(bands, all, sizeof all));
  mask_shift = mask.shift;
}

template <int Radius>
void launch_with_radius(Image<const uint8_t> in, Image<uint8_t> out) {
  const dim3 grid(ceil_div(out.width, kWarpWidth),
                  ceil_div(out.height, kWarps * kRowsPerWarp<Radius>));
  convolve<Radius><<<grid, dim3(32, kWarps)>>>(in, out, mask_shift);
}

void launch(Image<const uint8_t> in, Image<uint8_t> out, int radius) {
  if (radius == 1) launch_with_radius<1>(in, out);
  if (radius == 2) launch_with_radius<2>(in, out);
  if (radius == 3) launch_with_radius<3>(in, out);
  if (radius == 4) launch_with_radius<4>(in, out);
}
