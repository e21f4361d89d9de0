// Copies, transposes, reductions, stencils and matrix products that the estimate was not fitted on.
#include "workbench.cuh"

template <class T>
__global__ void copy(const T* in, T* out, int n, int offset) {
  const int i = global_x() + offset;
  if (i < n) out[i] = in[i];
}

__global__ void copy_in_runs(const float* in, float* out) {
  for (int i = 0; i < 8; ++i) out[global_x() * 8 + i] = in[global_x() * 8 + i];
}

__global__ void saxpy(float a, const float* x, float* y) { y[global_x()] += a * x[global_x()]; }

__global__ void transpose_naive(const float* in, float* out, int n) {
  const int x = global_x();
  const int y = global_y();
  if (x < n && y < n) out[x * n + y] = in[y * n + x];
}

template <class T, int Padding>
__global__ void transpose_tiled(const T* in, T* out, int n) {
  __shared__ T tile[32][32 + Padding];
  const int left = blockIdx.x * 32;
  const int top = blockIdx.y * 32;
  for (int j = 0; j < 32; j += 8)
    tile[threadIdx.y + j][threadIdx.x] = in[(top + threadIdx.y + j) * n + left + threadIdx.x];
  __syncthreads();
  for (int j = 0; j < 32; j += 8)
    out[(left + threadIdx.y + j) * n + top + threadIdx.x] = tile[threadIdx.x][threadIdx.y + j];
}

enum class Tree : uint8_t { Divergent, Strided, Sequential };

template <Tree How>
__global__ void reduce_tree(const float* in, float* out) {
  __shared__ float part[256];
  const unsigned t = threadIdx.x;
  part[t] = in[global_x()];
  __syncthreads();
  for (unsigned s = 1; s < blockDim.x; s *= 2) {
    if (How == Tree::Divergent && t % (2 * s) == 0) part[t] += part[t + s];
    if (How == Tree::Strided && 2 * s * t < blockDim.x) part[2 * s * t] += part[2 * s * t + s];
    if (How == Tree::Sequential && t < (128U >> (__ffs(s) - 1)))
      part[t] += part[t + (128U >> (__ffs(s) - 1))];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = part[0];
}

__global__ void reduce_shuffles(const float* in, float* out, int n) {
  float sum = 0;
  for (int i = global_x(); i < n; i += gridDim.x * blockDim.x) sum += in[i];
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(0xFFFFFFFF, sum, step);
  if (threadIdx.x % 32 == 0) atomicAdd(out, sum);
}

__global__ void five_points(const float* in, float* out, int n, bool swapped) {
  const int x = swapped ? global_y() : global_x();
  const int y = swapped ? global_x() : global_y();
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1) return;
  const int i = y * n + x;
  out[i] = 0.2F * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

__global__ void box(const float* in, float* out, int n) {
  float sum = 0;
  for (int j = -2; j <= 2; ++j) {
    for (int i = -2; i <= 2; ++i)
      sum += in[min(max(global_y() + j, 0), n - 1) * n + min(max(global_x() + i, 0), n - 1)];
  }
  out[global_y() * n + global_x()] = sum / 25;
}

__global__ void stencil_line(const float* in, float* out, int n) {
  __shared__ float tile[256 + 8];
  const int i = global_x();
  tile[threadIdx.x + 4] = in[i];
  if (threadIdx.x < 4) {
    tile[threadIdx.x] = i >= 4 ? in[i - 4] : 0;
    tile[threadIdx.x + 260] = i + 256 < n ? in[i + 256] : 0;
  }
  __syncthreads();
  float sum = 0;
  for (int k = 0; k <= 8; ++k) sum += tile[threadIdx.x + k];
  out[i] = sum;
}

__global__ void seven_points(const float* in, float* out, int width, int depth) {
  const int plane = width * width;
  const int i = global_y() * width + global_x();
  for (int z = 1; z < depth - 1; ++z) {
    const float* p = in + z * plane + i;
    out[z * plane + i] = p[-1] + p[1] + p[-width] + p[width] + p[-plane] + p[plane] - 6 * p[0];
  }
}

__global__ void product_naive(const float* a, const float* b, float* c, int n, bool swapped) {
  const int column = swapped ? global_y() : global_x();
  const int row = swapped ? global_x() : global_y();
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

template <int Tile>
__global__ void product_tiled(const float* a, const float* b, float* c, int n) {
  __shared__ float left[Tile][Tile];
  __shared__ float right[Tile][Tile];
  float sum = 0;
  for (int k = 0; k < n; k += Tile) {
    left[threadIdx.y][threadIdx.x] = a[global_y() * n + k + threadIdx.x];
    right[threadIdx.y][threadIdx.x] = b[(k + threadIdx.y) * n + global_x()];
    __syncthreads();
    for (int i = 0; i < Tile; ++i) sum += left[threadIdx.y][i] * right[i][threadIdx.x];
    __syncthreads();
  }
  c[global_y() * n + global_x()] = sum;
}

// A tile of 64×64, and 4×4 outputs a thread.
__global__ void product_registers(const float* a, const float* b, float* c, int n) {
  __shared__ float left[16][64];
  __shared__ float right[16][64];
  const int t = threadIdx.y * 16 + threadIdx.x;
  float sum[4][4] = {};
  for (int k = 0; k < n; k += 16) {
    for (int i = t; i < 1024; i += 256) {
      left[i % 16][i / 16] = a[(blockIdx.y * 64 + i / 16) * n + k + i % 16];
      right[i / 64][i % 64] = b[(k + i / 64) * n + blockIdx.x * 64 + i % 64];
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < 16; ++i) {
      for (int r = 0; r < 16; ++r)
        sum[r / 4][r % 4] += left[i][threadIdx.y * 4 + r / 4] * right[i][threadIdx.x * 4 + r % 4];
    }
    __syncthreads();
  }
  for (int r = 0; r < 16; ++r)
    c[(global_y() * 4 + r / 4) * n + global_x() * 4 + r % 4] = sum[r / 4][r % 4];
}

__global__ void matrix_vector(const float* a, const float* x, float* y, int n) {
  const int row = global_x() / 32;
  float sum = 0;
  for (int k = threadIdx.x % 32; k < n; k += 32) sum += a[row * n + k] * x[k];
  for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(0xFFFFFFFF, sum, step);
  if (threadIdx.x % 32 == 0) y[row] = sum;
}

int main(int argc, char** argv) {
  const int n = side_from(argc, argv);
  const int all = n * n;
  const int m = n / 4;
  const float* in = random_array<float>(all);
  const float* other = random_array<float>(all);
  auto* out = random_array<float>(all);
  const auto* bytes_in = reinterpret_cast<const unsigned char*>(in);
  auto* bytes_out = reinterpret_cast<unsigned char*>(out);
  const dim3 square(16, 16);
  const dim3 squares(n / 16, n / 16);
  const dim3 flat(32, 8);
  const dim3 flats(n / 32, n / 8);
  const dim3 tiles(n / 32, n / 32);
  MEASURE("copy of floats", copy<<<all / 256, 256>>>(in, out, all, 0));
  MEASURE("copy, off by one", copy<<<all / 128, 128>>>(in, out, all, 1));
  MEASURE("copy of bytes", copy<<<all / 256, 256>>>(bytes_in, bytes_out, all, 0));
  MEASURE("copy of float4", copy<<<all / 1024, 256>>>(reinterpret_cast<const float4*>(in),
                                                      reinterpret_cast<float4*>(out), all / 4, 0));
  MEASURE("copy in runs of 8", copy_in_runs<<<all / 2048, 256>>>(in, out));
  MEASURE("saxpy", saxpy<<<all / 256, 256>>>(2, in, out));
  MEASURE("transpose, 16×16", transpose_naive<<<squares, square>>>(in, out, n));
  MEASURE("transpose, 32×8", transpose_naive<<<flats, flat>>>(in, out, n));
  MEASURE("transpose, tile", transpose_tiled<float, 0><<<tiles, flat>>>(in, out, n));
  MEASURE("transpose, padded tile", transpose_tiled<float, 1><<<tiles, flat>>>(in, out, n));
  MEASURE("transpose of bytes",
          transpose_tiled<unsigned char, 0><<<tiles, flat>>>(bytes_in, bytes_out, n));
  MEASURE("reduction, divergent", reduce_tree<Tree::Divergent><<<all / 256, 256>>>(in, out));
  MEASURE("reduction, strided", reduce_tree<Tree::Strided><<<all / 256, 256>>>(in, out));
  MEASURE("reduction, sequential", reduce_tree<Tree::Sequential><<<all / 256, 256>>>(in, out));
  MEASURE("reduction, shuffles", reduce_shuffles<<<528, 256>>>(in, out, all));
  MEASURE("reduction, an atomic a warp", reduce_shuffles<<<all / 256, 256>>>(in, out, all));
  MEASURE("5-point stencil", five_points<<<flats, flat>>>(in, out, n, false));
  MEASURE("5-point stencil, axes swapped", five_points<<<squares, square>>>(in, out, n, true));
  MEASURE("5×5 box", box<<<squares, square>>>(in, out, n));
  MEASURE("9-point line, tile", stencil_line<<<all / 256, 256>>>(in, out, all));
  MEASURE("7-point volume", seven_points<<<dim3(m / 32, m / 8), flat>>>(in, out, m, 16));
  MEASURE("product, naive",
          product_naive<<<dim3(m / 16, m / 16), square>>>(in, other, out, m, false));
  MEASURE("product, axes swapped",
          product_naive<<<dim3(m / 16, m / 16), square>>>(in, other, out, m, true));
  MEASURE("product, tiles of 16",
          product_tiled<16><<<dim3(m / 16, m / 16), square>>>(in, other, out, m));
  MEASURE("product, tiles of 32",
          product_tiled<32><<<dim3(m / 32, m / 32), dim3(32, 32)>>>(in, other, out, m));
  MEASURE("product, 4×4 a thread",
          product_registers<<<dim3(m / 64, m / 64), square>>>(in, other, out, m));
  MEASURE("matrix by vector", matrix_vector<<<n / 8, 256>>>(in, other, out, n));
  return cudaDeviceSynchronize();
}
