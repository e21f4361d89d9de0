// Kernels of the kinds that a course has. The estimate's rules for atomics and for long warps were
// fitted on these too. Their times on an H100 are in fitted_too.tsv.
#include <cuda_fp16.h>
#include <mma.h>

#include "sparse.cuh"

namespace wmma = nvcuda::wmma;

constexpr int kCount = 1 << 22;
constexpr int kBlocks = kCount / 256;

__global__ void scale_and_add(const float* x, float* y, unsigned n) {
  for (unsigned i = global_x(); i < n; i += gridDim.x * blockDim.x) y[i] += 2 * x[i];
}

__global__ void dot_with_atomics(const float* x, float* total, int per_thread) {
  float sum = 0;
  for (int k = 0; k < per_thread; ++k) {
    const float value = x[global_x() + k * gridDim.x * blockDim.x];
    sum += value * value;
  }
  atomicAdd(total, sum);
}

__global__ void largest_per_row(const int* in, int* out) {
  atomicMax(&out[global_x() / 512], in[global_x()]);
}

__global__ void compact(const int* in, int* out, int* count) {
  if (in[global_x()] < 100) out[atomicAdd(count, 1) % kCount] = global_x();
}

__global__ void count_letters(const unsigned char* text, unsigned* counts, int darkness) {
  const unsigned char letter = text[global_x()];
  atomicAdd(&counts[letter < darkness ? 0 : letter], 1);
}

__global__ void count_words_in_shared(const uint4* text, unsigned* counts) {
  __shared__ unsigned own[256];
  own[threadIdx.x] = 0;
  __syncthreads();
  const uint4 words = text[global_x()];
  for (const unsigned word : {words.x, words.y, words.z, words.w}) {
    for (unsigned shift = 0; shift < 32; shift += 8) atomicAdd(&own[word >> shift & 255U], 1);
  }
  __syncthreads();
  atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

__global__ void scan_by_doubling(const int* in, int* out) {
  __shared__ int sums[512];
  const unsigned t = threadIdx.x;
  sums[t] = in[global_x()];
  for (unsigned step = 1; step < 512; step *= 2) {
    __syncthreads();
    const int before = t >= step ? sums[t - step] : 0;
    __syncthreads();
    sums[t] += before;
  }
  out[global_x()] = sums[t];
}

__global__ void scan_by_shuffles(const int* in, int* out) {
  int sum = in[global_x()];
  for (unsigned step = 1; step < 32; step *= 2) {
    const int before = __shfl_up_sync(~0U, sum, step);
    if (threadIdx.x % 32 >= step) sum += before;
  }
  out[global_x()] = sum;
}

__global__ void softmax_rows(const float* in, float* out) {
  const size_t row = global_x() / 32 * size_t{512};
  float sum = 0;
  for (unsigned i = threadIdx.x % 32; i < 512; i += 32) sum += expf(in[row + i] / 64);
  for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(~0U, sum, step);
  for (unsigned i = threadIdx.x % 32; i < 512; i += 32) out[row + i] = expf(in[row + i] / 64) / sum;
}

__global__ void gaussian_sums(const float* centres, float* out) {
  const float x = static_cast<float>(global_x()) * 1e-4F;
  float sum = 0;
  for (int i = 0; i < 128; ++i) sum += expf(-(x - centres[i]) * (x - centres[i]));
  out[global_x()] = sum;
}

__global__ void attract(const float4* bodies, float4* forces, int n) {
  const float4 own = bodies[global_x()];
  float4 force{};
  for (int i = 0; i < n; ++i) {
    const float4 other = bodies[i];
    const float3 d{other.x - own.x, other.y - own.y, other.z - own.z};
    const float inverse = rsqrtf(d.x * d.x + d.y * d.y + d.z * d.z + 0.1F);
    const float pull = other.w * inverse * inverse * inverse;
    force = {force.x + pull * d.x, force.y + pull * d.y, force.z + pull * d.z, 0};
  }
  forces[global_x()] = force;
}

__global__ void escape_times(int* out) {
  const float2 c{static_cast<float>(global_x()) / 400 - 2,
                 static_cast<float>(global_y()) / 400 - 1.28F};
  float2 z{};
  int steps = 0;
  for (; steps < 400 && z.x * z.x + z.y * z.y < 4; ++steps)
    z = {z.x * z.x - z.y * z.y + c.x, 2 * z.x * z.y + c.y};
  out[global_y() * 1024 + global_x()] = steps;
}

__global__ void look_up_vectors(const int* index, const float4* table, float4* out) {
  out[global_x()] = table[index[global_x()]];
}

__global__ void one_field(const float* structs, float* out, size_t fields) {
  out[global_x()] = structs[global_x() * fields];
}

template <int Lanes>
__global__ void sum_neighbours(Sparse graph, const float* ranks, float* out) {
  const int node = global_x() / Lanes;
  float sum = 0;
  for (int i = graph.starts[node] + global_x() % Lanes; i < graph.starts[node + 1]; i += Lanes)
    sum += ranks[graph.columns[i]];
  for (int step = Lanes / 2; step > 0; step /= 2) sum += __shfl_xor_sync(~0U, sum, step);
  if (global_x() % Lanes == 0) out[node] = sum;
}

// Each thread has Side × Side outputs in registers.
template <int Side, int Blocks>
__global__ void __launch_bounds__(256, Blocks)
    multiply(const float* a, const float* b, float* c, int n, int depth) {
  __shared__ float left[16][16 * Side];
  __shared__ float right[16][16 * Side];
  float sums[Side][Side]{};
  for (int first = 0; first < depth; first += 16) {
    __syncthreads();
    for (int i = 0; i < Side; ++i) {
      const unsigned place = (first + threadIdx.y) * n + 16 * i + threadIdx.x;
      left[threadIdx.y][16 * i + threadIdx.x] = a[place + blockIdx.y * 16 * Side];
      right[threadIdx.y][16 * i + threadIdx.x] = b[place + blockIdx.x * 16 * Side];
    }
    __syncthreads();
#pragma unroll 1
    for (int k = 0; k < 16; ++k) {
#pragma unroll
      for (int i = 0; i < Side * Side; ++i)
        sums[i / Side][i % Side] +=
            left[k][threadIdx.y * Side + i / Side] * right[k][threadIdx.x + i % Side * 16];
    }
  }
#pragma unroll
  for (int i = 0; i < Side * Side; ++i)
    c[(global_y() * Side + i / Side) * n + (blockIdx.x * Side + i % Side) * 16 + threadIdx.x] =
        sums[i / Side][i % Side];
}

// Each warp has a row of fragments, which share one fragment of A.
template <int Fragments>
__global__ void multiply_rows(const half* a, const half* b, float* c, size_t n, size_t depth) {
  const size_t row = size_t{16} * global_y();
  const size_t column = size_t{16} * Fragments * blockIdx.x;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[Fragments];
  for (auto& sum : sums) wmma::fill_fragment(sum, 0);
  for (size_t k = 0; k < depth; k += 16) {
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> right;
    wmma::load_matrix_sync(left, a + row * depth + k, depth);
    for (size_t i = 0; i < Fragments; ++i) {
      wmma::load_matrix_sync(right, b + (column + 16 * i) * depth + k, depth);
      wmma::mma_sync(sums[i], left, right, sums[i]);
    }
  }
  for (size_t i = 0; i < Fragments; ++i)
    wmma::store_matrix_sync(c + row * n + column + 16 * i, sums[i], n, wmma::mem_row_major);
}

void measure_one_pass_kernels(const float* in, float* out) {
  const int* numbers = random_below<int>(kCount, 1000);
  const auto* text = random_below<unsigned char>(size_t{4} * kCount, 256);
  auto* integers = reinterpret_cast<int*>(out);
  auto* counts = reinterpret_cast<unsigned*>(out);
  cudaMemset(out, 0, sizeof(int));
  MEASURE("compaction", compact<<<kBlocks, 256>>>(numbers, integers + 32, integers));
  MEASURE("a·x + y, one thread", scale_and_add<<<1, 1>>>(in, out, 4096));
  MEASURE("a·x + y, one block", scale_and_add<<<1, 256>>>(in, out, kCount / 16));
  MEASURE("a·x + y, a full grid", scale_and_add<<<1056, 256>>>(in, out, 2 * kCount));
  MEASURE("dot product, an atomic per thread", dot_with_atomics<<<256, 256>>>(in, out, 64));
  MEASURE("row maxima by atomics", largest_per_row<<<kBlocks, 256>>>(numbers, integers));
  MEASURE("histogram, uniform", count_letters<<<kBlocks / 4, 256>>>(text, counts, 0));
  MEASURE("histogram, dark", count_letters<<<kBlocks / 4, 256>>>(text, counts, 230));
  MEASURE("histogram, shared bins", count_words_in_shared<<<kBlocks / 4, 256>>>(
                                        reinterpret_cast<const uint4*>(text), counts));
  MEASURE("scan by doubling", scan_by_doubling<<<kBlocks / 2, 512>>>(numbers, integers));
  MEASURE("scan by shuffles", scan_by_shuffles<<<kBlocks, 256>>>(numbers, integers));
  MEASURE("softmax", softmax_rows<<<1024, 256>>>(in, out));
  MEASURE("sums of Gaussians", gaussian_sums<<<2048, 256>>>(in, out));
  MEASURE("Mandelbrot set", escape_times<<<dim3(64, 64), dim3(16, 16)>>>(integers));
  MEASURE("one field of 6", one_field<<<kBlocks, 256>>>(in, out, 6));
  MEASURE("one field of 32", one_field<<<kBlocks / 4, 256>>>(in, out, 32));
}

void measure_irregular_kernels(const float* in, float* out) {
  const auto* vectors = reinterpret_cast<const float4*>(in);
  auto* results = reinterpret_cast<float4*>(out);
  MEASURE("bodies, 132 blocks", attract<<<132, 1024>>>(vectors, results, 512));
  MEASURE("bodies, 140 blocks", attract<<<140, 1024>>>(vectors, results, 512));
  for (const unsigned entries : {1U << 17U, 1U << 23U}) {
    const int* index = random_below<int>(kCount / 2, entries);
    MEASURE(entries < kCount ? "gather from 2 MB" : "gather from 128 MB",
            look_up_vectors<<<kBlocks / 2, 256>>>(index, vectors, results));
  }
  constexpr int kNodes = 1 << 18;
  const Sparse even = sparse_matrix(kNodes, [](int node) { return 6 + node % 9; });
  const Sparse hub = sparse_matrix(kNodes, [](int node) { return node == 77777 ? 20000 : 5; });
  MEASURE("even graph, a thread per node", sum_neighbours<1><<<kNodes / 256, 256>>>(even, in, out));
  MEASURE("even graph, 8 lanes per node", sum_neighbours<8><<<kNodes / 32, 256>>>(even, in, out));
  MEASURE("one hub, a thread per node", sum_neighbours<1><<<kNodes / 256, 256>>>(hub, in, out));
  MEASURE("one hub, 8 lanes per node", sum_neighbours<8><<<kNodes / 32, 256>>>(hub, in, out));
}

void measure_products(const float* in, float* out) {
  const float* b = in + kCount;
  MEASURE("product, 2×2 per thread",
          multiply<2, 1><<<dim3(32, 32), dim3(16, 16)>>>(in, b, out, 1024, 256));
  MEASURE("product, 8×8 per thread",
          multiply<8, 1><<<dim3(16, 16), dim3(16, 16)>>>(in, b, out, 2048, 128));
  MEASURE("product, 8×8 in 64 registers",
          multiply<8, 4><<<dim3(16, 16), dim3(16, 16)>>>(in, b, out, 2048, 128));
  const auto* halves = reinterpret_cast<const half*>(random_array<uint16_t>(kCount));
  MEASURE("wmma, one fragment per warp", multiply_rows<1>
          <<<dim3(64, 16), dim3(32, 4)>>>(halves, halves + kCount / 2, out, 1024, 512));
  MEASURE("wmma, eight per warp", multiply_rows<8>
          <<<dim3(16, 32), dim3(32, 4)>>>(halves, halves + kCount / 2, out, 2048, 256));
}

int main() {
  const float* in = random_array<float>(size_t{8} * kCount);
  auto* out = random_array<float>(size_t{4} * kCount);
  measure_one_pass_kernels(in, out);
  measure_irregular_kernels(in, out);
  measure_products(in, out);
}
