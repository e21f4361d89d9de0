// Kernels of the kinds that a course has, which the estimate was not fitted on. Their times on an
// H100 are in held_out.tsv.
#include <cuda_fp16.h>
#include <mma.h>

#include "sparse.cuh"

namespace wmma = nvcuda::wmma;

constexpr int kCount = 1 << 22;
constexpr int kBlocks = kCount / 256;

__global__ void add_vectors(const float4* a, const float4* b, float4* out) {
  const float4 x = a[global_x()];
  const float4 y = b[global_x()];
  out[global_x()] = {x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w};
}

__global__ void sum_in_chunks(const float* in, float* out, int chunk) {
  float sum = 0;
  for (int i = 0; i < chunk; ++i) sum += in[global_x() * chunk + i];
  out[global_x()] = sum;
}

__global__ void smallest(const int* in, int* out, unsigned n) {
  int least = INT32_MAX;
  for (unsigned i = global_x(); i < n; i += gridDim.x * blockDim.x) least = min(least, in[i]);
  for (int step = 16; step > 0; step /= 2) least = min(least, __shfl_down_sync(~0U, least, step));
  if (threadIdx.x % 32 == 0) atomicMin(out, least);
}

__global__ void count_matches(const int* in, int* count) {
  if (in[global_x()] % 3 == 0) atomicAdd(count, 1);
}

__global__ void sum_clusters(const int* cluster, const float* in, float* sums) {
  atomicAdd(&sums[cluster[global_x()]], in[global_x()]);
}

__global__ void count_in_copies(const int* bin, unsigned* counts) {
  atomicAdd(&counts[blockIdx.x % 16 * 1024 + bin[global_x()]], 1);
}

__global__ void sum_block_in_shared(const float* in, float* out) {
  __shared__ float sum;
  if (threadIdx.x == 0) sum = 0;
  __syncthreads();
  atomicAdd(&sum, in[global_x()]);
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}

__global__ void scan_by_tree(const int* in, int* out) {
  __shared__ int sums[512];
  const unsigned t = threadIdx.x;
  for (const unsigned i : {t, t + 256}) sums[i] = in[blockIdx.x * 512 + i];
  for (unsigned step = 1; step < 512; step *= 2) {
    __syncthreads();
    const unsigned i = (t + 1) * 2 * step - 1;
    if (i < 512) sums[i] += sums[i - step];
  }
  for (unsigned step = 128; step > 0; step /= 2) {
    __syncthreads();
    const unsigned i = (t + 1) * 2 * step - 1;
    if (i + step < 512) sums[i + step] += sums[i];
  }
  __syncthreads();
  for (const unsigned i : {t, t + 256}) out[blockIdx.x * 512 + i] = sums[i];
}

__global__ void activate(const float* in, float* out, int layers) {
  float x = in[global_x()] / 128 - 1;
  for (int i = 0; i < layers; ++i) x = logf(1 + expf(x)) - 0.5F;
  out[global_x()] = x;
}

__global__ void follow_twice(const int* next, int* out) {
  out[global_x()] = next[next[global_x()]];
}

__global__ void move_particles(float* particles) {
  float* own = particles + size_t{12} * global_x();
  own[0] += own[3];
}

template <int Lanes>
__global__ void row_norms(Sparse matrix, const float* x, float* out) {
  const int row = global_x() / Lanes;
  float sum = 0;
  for (int i = matrix.starts[row] + global_x() % Lanes; i < matrix.starts[row + 1]; i += Lanes)
    sum += fabsf(matrix.values[i] - x[matrix.columns[i]]);
  for (int step = Lanes / 2; step > 0; step /= 2) sum += __shfl_xor_sync(~0U, sum, step);
  if (global_x() % Lanes == 0) out[row] = sum;
}

__global__ void sum_triangle(const float* in, float* out) {
  float sum = 0;
  for (int i = 0; i < global_x(); ++i) sum += in[i * 4096 + global_x()];
  out[global_x()] = sum;
}

template <int Blocks>
__global__ void __launch_bounds__(128, Blocks) moments(const float* in, float* out, int samples) {
  float sums[64]{};
  for (int i = 0; i < samples; ++i) {
    const float x = in[global_x() + i * 4096] / 256;
    float power = 1;
#pragma unroll
    for (float& sum : sums) sum += power *= x;
  }
  float all = 0;
#pragma unroll
  for (const float sum : sums) all = all / 2 + sum;
  out[global_x()] = all;
}

__global__ void multiply_by_columns(const float* a, const float* b, float* c, int n) {
  float sums[4]{};
  for (int k = 0; k < n; ++k) {
    for (int i = 0; i < 4; ++i) sums[i] += a[(4 * global_y() + i) * n + k] * b[k * n + global_x()];
  }
  for (int i = 0; i < 4; ++i) c[(4 * global_y() + i) * n + global_x()] = sums[i];
}

// Eight warps share a tile of 64 rows of A, and each takes its own columns of B.
template <size_t Pitch>
__global__ void multiply_shared_rows(const half* a, const half* b, float* c, size_t n,
                                     size_t depth) {
  __shared__ __align__(32) half tile[64][Pitch];
  const size_t top = size_t{64} * blockIdx.y;
  const size_t left = global_x() / 32 * size_t{16};
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[4];
  for (auto& sum : sums) wmma::fill_fragment(sum, 0);
  for (size_t k = 0; k < depth; k += 64) {
    __syncthreads();
    for (size_t i = size_t{8} * threadIdx.x; i < 4096; i += 2048)
      reinterpret_cast<uint4&>(tile[i / 64][i % 64]) =
          reinterpret_cast<const uint4&>(a[(top + i / 64) * depth + k + i % 64]);
    __syncthreads();
    for (size_t step = 0; step < 64; step += 16) {
      wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> rows;
      wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> columns;
      wmma::load_matrix_sync(columns, b + (k + step) * n + left, n);
      for (size_t i = 0; i < 4; ++i) {
        wmma::load_matrix_sync(rows, &tile[16 * i][step], Pitch);
        wmma::mma_sync(sums[i], rows, columns, sums[i]);
      }
    }
  }
  for (size_t i = 0; i < 4; ++i)
    wmma::store_matrix_sync(c + (top + 16 * i) * n + left, sums[i], n, wmma::mem_row_major);
}

void measure_sums_and_scans(const float* in, float* out) {
  const int* numbers = random_below<int>(kCount, 1000);
  const auto* vectors = reinterpret_cast<const float4*>(in);
  auto* integers = reinterpret_cast<int*>(out);
  MEASURE("add float4", add_vectors<<<kBlocks / 2, 256>>>(vectors, vectors + kCount / 2,
                                                          reinterpret_cast<float4*>(out)));
  MEASURE("sum in chunks of 64", sum_in_chunks<<<kBlocks / 64, 256>>>(in, out, 64));
  MEASURE("minimum, 32 blocks", smallest<<<32, 256>>>(numbers, integers, kCount));
  MEASURE("minimum, 1024 blocks", smallest<<<1024, 256>>>(numbers, integers, kCount));
  MEASURE("count matches", count_matches<<<kBlocks, 256>>>(numbers, integers));
  const int* clusters = random_below<int>(kCount, 10);
  MEASURE("sums of 10 clusters", sum_clusters<<<kBlocks / 8, 256>>>(clusters, in, out));
  MEASURE("sums of 1000 clusters", sum_clusters<<<kBlocks / 2, 256>>>(numbers, in, out));
  MEASURE("histogram in 16 copies",
          count_in_copies<<<kBlocks, 256>>>(numbers, reinterpret_cast<unsigned*>(out)));
  MEASURE("block sums by shared atomics", sum_block_in_shared<<<kBlocks / 4, 256>>>(in, out));
  MEASURE("scan by a tree", scan_by_tree<<<kBlocks / 2, 256>>>(numbers, integers));
  MEASURE("softplus, once", activate<<<kBlocks, 256>>>(in, out, 1));
  MEASURE("softplus, 24 times", activate<<<kBlocks / 8, 256>>>(in, out, 24));
  const int* next = random_below<int>(kCount, kCount);
  MEASURE("follow an index twice", follow_twice<<<kBlocks, 256>>>(next, integers));
  MEASURE("two fields of 12", move_particles<<<kBlocks / 4, 256>>>(out));
}

void measure_rows_and_products(const float* in, float* out) {
  constexpr int kRows = 1 << 16;
  const Sparse even = sparse_matrix(kRows, [](int row) { return 30 + row % 5; });
  const Sparse uneven = sparse_matrix(kRows, [](int row) { return row % 20000 == 5 ? 12000 : 12; });
  MEASURE("even rows, a thread each", row_norms<1><<<kRows / 128, 128>>>(even, in, out));
  MEASURE("even rows, a warp each", row_norms<32><<<kRows / 4, 128>>>(even, in, out));
  MEASURE("four long rows, a thread each", row_norms<1><<<kRows / 128, 128>>>(uneven, in, out));
  MEASURE("four long rows, 16 lanes each", row_norms<16><<<kRows / 8, 128>>>(uneven, in, out));
  MEASURE("triangle", sum_triangle<<<32, 128>>>(in, out));
  MEASURE("moments, one wave", moments<4><<<528, 128>>>(in, out, 96));
  MEASURE("moments, 140 blocks", moments<4><<<140, 128>>>(in, out, 256));
  MEASURE("moments in 40 registers", moments<12><<<1584, 128>>>(in, out, 32));
  MEASURE("product, 4 rows per thread",
          multiply_by_columns<<<dim3(16, 16), dim3(32, 8)>>>(in, in + kCount, out, 512));
  const auto* halves = reinterpret_cast<const half*>(random_array<uint16_t>(kCount));
  MEASURE("wmma, shared rows", multiply_shared_rows<64>
          <<<dim3(16, 32), 256>>>(halves, halves + kCount / 2, out, 2048, 256));
  MEASURE("wmma, padded rows", multiply_shared_rows<72>
          <<<dim3(16, 32), 256>>>(halves, halves + kCount / 2, out, 2048, 256));
}

int main() {
  const float* in = random_array<float>(size_t{4} * kCount);
  auto* out = random_array<float>(size_t{4} * kCount);
  measure_sums_and_scans(in, out);
  measure_rows_and_products(in, out);
}
