// Kernels with spills, atomics, tensor cores, gathers, unequal work and partial waves. The
// estimate's constants for those were fitted on the times in fitted.tsv.
#include <cuda_fp16.h>
#include <mma.h>

#include "sparse.cuh"

namespace wmma = nvcuda::wmma;

template <int Cells, int Blocks>
__global__ void __launch_bounds__(256, Blocks) relax(float* out, int steps) {
  float ring[Cells];
#pragma unroll
  for (int k = 0; k < Cells; ++k) ring[k] = static_cast<float>(global_x() + k) * 1e-6F;
  for (int step = 0; step < steps; ++step) {
#pragma unroll
    for (int k = 0; k < Cells; ++k) ring[k] -= 0.01F * ring[(k + 7) % Cells];
  }
  float sum = 0;
#pragma unroll
  for (const float cell : ring) sum += cell;
  out[global_x()] = sum;
}

template <int Terms, int Blocks>
__global__ void __launch_bounds__(256, Blocks) series(const float* in, float* out, int samples) {
  float term[Terms];
#pragma unroll
  for (int k = 0; k < Terms; ++k) term[k] = in[global_x() + 32 * k];
  float sum = 0;
  for (int i = 0; i < samples; ++i) {
    float y = 0;
#pragma unroll
    for (const float one : term) y = y * static_cast<float>(i) + one;
    sum += y;
  }
  out[global_x()] = sum;
}

__global__ void gather(const int* index, const float* in, float* out) {
  out[global_x()] = in[index[global_x()]];
}
__global__ void scatter(const float* in, float* out, unsigned mask) {
  out[global_x() * 2654435761U & mask] = in[global_x()];
}

template <class T>
__global__ void count_globally(const int* bins, T* counts) {
  atomicAdd(&counts[bins[global_x()]], T{1});
}
template <class T>
__global__ void count_in_order(T* counts, int mask) {
  atomicAdd(&counts[global_x() & mask], T{1});
}
template <class T>
__global__ void count_in_shared(const int* bins, T* counts, int n) {
  __shared__ T own[256];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (unsigned i = global_x(); i < n; i += gridDim.x * 256) atomicAdd(&own[bins[i]], T{1});
  __syncthreads();
  atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

enum class Function : uint8_t { Exp, FastExp, Log, Sine, Tanh, Root, Quotient, Power };
template <Function Which>
__global__ void apply(const float* in, float* out, int times) {
  float x = in[global_x()] / 256;
  for (int i = 0; i < times; ++i) {
    if (Which == Function::Exp) x = expf(-x);
    if (Which == Function::FastExp) x = __expf(-x);
    if (Which == Function::Log) x = logf(x + 2);
    if (Which == Function::Sine) x = sinf(x + 1);
    if (Which == Function::Tanh) x = tanhf(x + 1);
    if (Which == Function::Root) x = sqrtf(x + 1);
    if (Which == Function::Quotient) x = 3 / (x + 1);
    if (Which == Function::Power) x = powf(x + 1, 0.3F);
  }
  out[global_x()] = x;
}

template <int Lanes>
__global__ void multiply_sparse(Sparse matrix, const float* x, float* y) {
  const int row = global_x() / Lanes;
  const int lane = global_x() % Lanes;
  float sum = 0;
  for (int i = matrix.starts[row] + lane; i < matrix.starts[row + 1]; i += Lanes)
    sum += matrix.values[i] * x[matrix.columns[i]];
  for (int step = Lanes / 2; step > 0; step /= 2) sum += __shfl_down_sync(~0U, sum, step);
  if (lane == 0) y[row] = sum;
}

__global__ void iterate(float* out, int usual, int in_one_block) {
  float x = 0.3F;
  const int steps = blockIdx.x == 7 ? in_one_block : usual;
  for (int i = 0; i < steps; ++i) x = 3.7F * x * (1 - x);
  out[global_x()] = x;
}

using Left = wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>;
using Right = wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major>;
using Sum = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

// A block of four warps computes a square of 32 * Tiles. With Padding >= 0 it stages the inputs.
template <int Tiles, int Padding>
__global__ void multiply_halves(const half* a, const half* b, float* c, size_t n, size_t depth) {
  constexpr size_t kSide = size_t{32} * Tiles;
  constexpr size_t kLeftPitch = 32 + (Padding > 0 ? Padding : 0);
  constexpr size_t kRightPitch = kSide + (Padding > 0 ? Padding : 0);
  __shared__ __align__(32) half left_tile[Padding < 0 ? 1 : kSide][kLeftPitch];
  __shared__ __align__(32) half right_tile[Padding < 0 ? 1 : 32][kRightPitch];
  const size_t row = threadIdx.x / 64 * kSide / 2;
  const size_t column = threadIdx.x / 32 % 2 * kSide / 2;
  a += blockIdx.y * kSide * depth;
  b += blockIdx.x * kSide;
  Sum sums[Tiles * Tiles];
  for (Sum& sum : sums) wmma::fill_fragment(sum, 0);
  for (size_t k = 0; k < depth; k += 32, a += 32, b += 32 * n) {
    if (Padding >= 0) {
      const auto copy = [](half& to, const half& from) {
        reinterpret_cast<uint4&>(to) = reinterpret_cast<const uint4&>(from);
      };
      __syncthreads();
#pragma unroll
      for (unsigned part = 0; part < Tiles; ++part) {
        const unsigned i = 8 * (128 * part + threadIdx.x);
        copy(left_tile[i / 32][i % 32], a[i / 32 * depth + i % 32]);
        copy(right_tile[i / kSide][i % kSide], b[i / kSide * n + i % kSide]);
      }
      __syncthreads();
    }
#pragma unroll
    for (size_t step = 0; step < 32; step += 16) {
      Left left[Tiles];
      Right right[Tiles];
#pragma unroll
      for (size_t i = 0; i < Tiles; ++i) {
        if (Padding < 0) {
          wmma::load_matrix_sync(left[i], a + (row + 16 * i) * depth + step, depth);
          wmma::load_matrix_sync(right[i], b + step * n + column + 16 * i, n);
        } else {
          wmma::load_matrix_sync(left[i], &left_tile[row + 16 * i][step], kLeftPitch);
          wmma::load_matrix_sync(right[i], &right_tile[step][column + 16 * i], kRightPitch);
        }
      }
#pragma unroll
      for (int i = 0; i < Tiles * Tiles; ++i)
        wmma::mma_sync(sums[i], left[i / Tiles], right[i % Tiles], sums[i]);
    }
  }
  c += (blockIdx.y * kSide + row) * n + blockIdx.x * kSide + column;
#pragma unroll
  for (size_t i = 0; i < size_t{Tiles} * Tiles; ++i)
    wmma::store_matrix_sync(c + i / Tiles * 16 * n + i % Tiles * 16, sums[i], n,
                            wmma::mem_row_major);
}

constexpr int kCount = 1 << 22;
constexpr int kBlocks = kCount / 256;

void measure_spills_and_waves(const float* in, float* out) {
  MEASURE("48 cells, no spills", relax<48, 1><<<1056, 256>>>(out, 32));
  MEASURE("48 cells in 48 registers", relax<48, 5><<<1056, 256>>>(out, 32));
  MEASURE("48 cells in 40 registers", relax<48, 6><<<1056, 256>>>(out, 32));
  MEASURE("48 cells in 32 registers", relax<48, 8><<<1056, 256>>>(out, 32));
  MEASURE("96 cells in 64 registers", relax<96, 4><<<1056, 256>>>(out, 16));
  MEASURE("96 cells in 32 registers", relax<96, 8><<<1056, 256>>>(out, 16));
  MEASURE("40 terms in 32 registers", series<40, 8><<<1056, 256>>>(in, out, 64));
  MEASURE("80 terms in 64 registers", series<80, 4><<<1056, 256>>>(in, out, 32));
  MEASURE("one wave", series<100, 2><<<264, 256>>>(in, out, 128));
  MEASURE("one wave and a few blocks", series<100, 2><<<272, 256>>>(in, out, 128));
  MEASURE("two waves and a half", series<100, 2><<<660, 256>>>(in, out, 64));
  MEASURE("one slow block", iterate<<<2048, 256>>>(out, 64, 20000));
}

void measure_gathers(const float* in, float* out) {
  for (const unsigned words : {1U << 12U, 1U << 16U, 1U << 20U, 1U << 23U, 1U << 25U}) {
    const int* index = random_below<int>(kCount, words);
    MEASURE("gather", gather<<<kBlocks, 256>>>(index, in, out));
  }
  MEASURE("scatter over 16 MB", scatter<<<kBlocks, 256>>>(in, out, kCount - 1));
  MEASURE("scatter over 128 MB", scatter<<<kBlocks, 256>>>(in, out, 8 * kCount - 1));
  constexpr int kRows = 1 << 17;
  for (const Sparse& matrix :
       {sparse_matrix(kRows, [](int row) { return 8 + row % 17; }),
        sparse_matrix(kRows, [](int row) { return row == 999 ? 30000 : 8; }),
        sparse_matrix(kRows, [](int row) { return 4 + 3000 / (1 + row * 37 % 2048); })}) {
    MEASURE("a thread per row", multiply_sparse<1><<<kRows / 256, 256>>>(matrix, in, out));
    MEASURE("a warp per row", multiply_sparse<32><<<kRows / 8, 256>>>(matrix, in, out));
  }
}

void measure_atomics(float* out) {
  auto* counts = reinterpret_cast<unsigned*>(out);
  for (const unsigned different : {1U, 4U, 32U, 256U, 4096U, 1U << 20U}) {
    const int* bins = random_below<int>(kCount, different);
    MEASURE("global counts", count_globally<<<kBlocks / 4, 256>>>(bins, counts));
    MEASURE("global sums", count_globally<<<kBlocks / 4, 256>>>(bins, out));
    if (different > 256) continue;
    MEASURE("shared counts", count_in_shared<<<528, 256>>>(bins, counts, kCount));
    MEASURE("shared sums", count_in_shared<<<528, 256>>>(bins, out, kCount));
  }
  for (const int mask : {0, 31, 1023, kCount - 1})
    MEASURE("counts in order", count_in_order<<<kBlocks, 256>>>(counts, mask));
}

void measure_arithmetic(const float* in, float* out) {
  MEASURE("expf", apply<Function::Exp><<<2048, 256>>>(in, out, 64));
  MEASURE("__expf", apply<Function::FastExp><<<2048, 256>>>(in, out, 64));
  MEASURE("logf", apply<Function::Log><<<2048, 256>>>(in, out, 32));
  MEASURE("sinf", apply<Function::Sine><<<2048, 256>>>(in, out, 32));
  MEASURE("tanhf", apply<Function::Tanh><<<2048, 256>>>(in, out, 32));
  MEASURE("sqrtf", apply<Function::Root><<<2048, 256>>>(in, out, 64));
  MEASURE("division", apply<Function::Quotient><<<2048, 256>>>(in, out, 64));
  MEASURE("powf", apply<Function::Power><<<2048, 256>>>(in, out, 16));

  const auto* a = reinterpret_cast<const half*>(random_array<uint16_t>(kCount));
  const half* b = a + kCount / 2;
  MEASURE("one fragment", multiply_halves<1, -1><<<dim3(64, 64), 128>>>(a, b, out, 2048, 256));
  MEASURE("4×4 fragments", multiply_halves<4, -1><<<dim3(16, 16), 128>>>(a, b, out, 2048, 256));
  MEASURE("2×2, staged", multiply_halves<2, 0><<<dim3(32, 32), 128>>>(a, b, out, 2048, 256));
  MEASURE("4×4, staged", multiply_halves<4, 0><<<dim3(16, 16), 128>>>(a, b, out, 2048, 512));
  MEASURE("4×4, padded", multiply_halves<4, 8><<<dim3(16, 16), 128>>>(a, b, out, 2048, 512));
}

int main() {
  const float* in = random_array<float>(size_t{8} * kCount);
  auto* out = random_array<float>(size_t{8} * kCount);
  measure_spills_and_waves(in, out);
  measure_gathers(in, out);
  measure_atomics(out);
  measure_arithmetic(in, out);
}
