// Kernels that the estimate's shape was fitted on, along with the labs.
#include "workbench.cuh"

template <class T>
__global__ void copy(const T* in, T* out, int stride) {
  out[global_x()] = in[global_x() * stride];
}

__global__ void scatter(const float* in, float* out, int stride) {
  out[global_x() * stride] = in[global_x()];
}

__global__ void fill(float* out) { out[global_x()] = 1; }

__global__ void scale_in_strides(const float* in, float* out, int n) {
  for (int i = global_x(); i < n; i += gridDim.x * blockDim.x) out[i] = 2 * in[i];
}

__global__ void flip(const float* in, float* out, int n, bool rows_in) {
  const int along = global_y() * n + global_x();
  const int across = global_x() * n + global_y();
  out[rows_in ? across : along] = in[rows_in ? along : across];
}

template <int Pitch>
__global__ void flip_tile(const float* in, float* out, int n) {
  __shared__ float tile[32][Pitch];
  tile[threadIdx.y][threadIdx.x] = in[global_y() * n + global_x()];
  __syncthreads();
  out[(blockIdx.x * 32 + threadIdx.y) * n + blockIdx.y * 32 + threadIdx.x] =
      tile[threadIdx.x][threadIdx.y];
}

__global__ void row_sums(const float* in, float* out, int n) {
  float sum = 0;
  for (int i = 0; i < n; ++i) sum += in[global_x() * n + i];
  out[global_x()] = sum;
}

__global__ void column_sums(const float* in, float* out, int n) {
  float sum = 0;
  for (int i = 0; i < n; ++i) sum += in[i * n + global_x()];
  out[global_x()] = sum;
}

template <bool Modulo>
__global__ void block_maximum(const float* in, float* out) {
  extern __shared__ float part[];
  const unsigned t = threadIdx.x;
  part[t] = in[global_x()];
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    const unsigned half = blockDim.x / 2 / step;
    if (Modulo && t % (2 * step) == 0) part[t] = fmaxf(part[t], part[t + step]);
    if (!Modulo && t < half) part[t] = fmaxf(part[t], part[t + half]);
  }
  if (t == 0) out[blockIdx.x] = part[0];
}

__global__ void tally(const unsigned char* in, unsigned* bins) {
  atomicAdd(&bins[in[global_x()]], 1);
}

__global__ void total(const float* in, float* out) { atomicAdd(out, in[global_x()]); }

__global__ void blur_line(const float* in, float* out, int n, int radius) {
  float sum = 0;
  for (int i = -radius; i <= radius; ++i) sum += in[min(max(global_x() + i, 0), n - 1)];
  out[global_x()] = sum;
}

__global__ void gram(const float* in, float* out, int n) {
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += in[k * n + global_y()] * in[k * n + global_x()];
  out[global_y() * n + global_x()] = sum;
}

__global__ void distances(const float* in, float* out, int n) {
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += fabsf(in[global_y() * n + k] - in[global_x() * n + k]);
  out[global_y() * n + global_x()] = sum;
}

__global__ void gram_tiles(const float* in, float* out, int n) {
  __shared__ float left[16][16];
  __shared__ float right[16][16];
  float sum = 0;
  for (int k = 0; k < n; k += 16) {
    left[threadIdx.y][threadIdx.x] = in[(k + threadIdx.y) * n + blockIdx.y * 16 + threadIdx.x];
    right[threadIdx.y][threadIdx.x] = in[(k + threadIdx.y) * n + global_x()];
    __syncthreads();
    for (int i = 0; i < 16; ++i) sum += left[i][threadIdx.y] * right[i][threadIdx.x];
    __syncthreads();
  }
  out[global_y() * n + global_x()] = sum;
}

template <class Real>
__global__ void polynomial(const float* in, float* out) {
  float value = in[global_x()];
  for (int i = 0; i < 32; ++i) value = value * Real{0.37} + in[i];
  out[global_x()] = value;
}

__global__ void waves(const float* in, float* out) {
  const float x = in[global_x()];
  out[global_x()] = sinf(x) * expf(-x) / sqrtf(x + 1);
}

int main(int argc, char** argv) {
  const int n = side_from(argc, argv);
  const int all = n * n;
  const int m = n / 4;
  const float* in = random_array<float>(all);
  const unsigned char* bytes = random_array<unsigned char>(all);
  auto* out = random_array<float>(all);
  auto* bins = random_array<unsigned>(256);
  const dim3 tiles(n / 32, n / 32);
  MEASURE("one block", copy<<<1, 256>>>(in, out, 1));
  MEASURE("fill", fill<<<all / 256, 256>>>(out));
  MEASURE("copy, blocks of 32", copy<<<all / 32, 32>>>(in, out, 1));
  MEASURE("copy, blocks of 512", copy<<<all / 512, 512>>>(in, out, 1));
  MEASURE("copy of pairs", copy<<<all / 512, 256>>>(reinterpret_cast<const float2*>(in),
                                                    reinterpret_cast<float2*>(out), 1));
  MEASURE("gather, stride 4", copy<<<all / 1024, 256>>>(in, out, 4));
  MEASURE("gather, stride 16", copy<<<all / 4096, 256>>>(in, out, 16));
  MEASURE("scatter, stride 2", scatter<<<all / 512, 256>>>(in, out, 2));
  MEASURE("scatter, stride 16", scatter<<<all / 4096, 256>>>(in, out, 16));
  MEASURE("scale, 32 blocks", scale_in_strides<<<32, 256>>>(in, out, all));
  MEASURE("scale, 1024 blocks", scale_in_strides<<<1024, 256>>>(in, out, all));
  MEASURE("flip, scattered stores", flip<<<tiles, dim3(32, 32)>>>(in, out, n, true));
  MEASURE("flip, scattered loads", flip<<<tiles, dim3(32, 32)>>>(in, out, n, false));
  MEASURE("flip, blocks of 256×1", flip<<<dim3(n / 256, n), 256>>>(in, out, n, false));
  MEASURE("flip, blocks of 8×8", flip<<<dim3(n / 8, n / 8), dim3(8, 8)>>>(in, out, n, true));
  MEASURE("flip, tile", flip_tile<32><<<tiles, dim3(32, 32)>>>(in, out, n));
  MEASURE("flip, padded tile", flip_tile<33><<<tiles, dim3(32, 32)>>>(in, out, n));
  MEASURE("row sums", row_sums<<<n / 128, 128>>>(in, out, n));
  MEASURE("column sums", column_sums<<<n / 128, 128>>>(in, out, n));
  MEASURE("maximum, modulo", block_maximum<true><<<all / 512, 512, 2048>>>(in, out));
  MEASURE("maximum, halving", block_maximum<false><<<all / 512, 512, 2048>>>(in, out));
  MEASURE("histogram", tally<<<all / 1024, 256>>>(bytes, bins));
  MEASURE("one atomic total", total<<<all / 4096, 256>>>(in, out));
  MEASURE("blur of 15", blur_line<<<all / 256, 256>>>(in, out, all, 7));
  MEASURE("Gram matrix", gram<<<dim3(m / 16, m / 16), dim3(16, 16)>>>(in, out, m));
  MEASURE("Gram matrix, tiles", gram_tiles<<<dim3(m / 16, m / 16), dim3(16, 16)>>>(in, out, m));
  MEASURE("distances", distances<<<dim3(m / 32, m / 8), dim3(32, 8)>>>(in, out, m));
  MEASURE("polynomial", polynomial<float><<<all / 256, 256>>>(in, out));
  MEASURE("polynomial in double", polynomial<double><<<all / 256, 256>>>(in, out));
  MEASURE("waves", waves<<<all / 256, 256>>>(in, out));
  return cudaDeviceSynchronize();
}
