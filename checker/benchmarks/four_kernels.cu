// The kernels on which the simulator's speed is measured. The argument names one of them.
#include <cstdio>
#include <string>
#include <vector>

constexpr int kTile = 16;
constexpr int kThreads = 256;

__global__ void stencil(const float* in, float* out, int side) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= side - 1 || y >= side - 1) return;
  const int i = y * side + x;
  out[i] = 0.2F * (in[i] + in[i - 1] + in[i + 1] + in[i - side] + in[i + side]);
}

__global__ void product(const float* a, const float* b, float* c, int side) {
  __shared__ float left[kTile][kTile];
  __shared__ float right[kTile][kTile];
  const int row = blockIdx.y * kTile + threadIdx.y;
  const int column = blockIdx.x * kTile + threadIdx.x;
  float sum = 0;
  for (int first = 0; first < side; first += kTile) {
    left[threadIdx.y][threadIdx.x] = a[row * side + first + threadIdx.x];
    right[threadIdx.y][threadIdx.x] = b[(first + threadIdx.y) * side + column];
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += left[threadIdx.y][k] * right[k][threadIdx.x];
    __syncthreads();
  }
  c[row * side + column] = sum;
}

__global__ void reduction(const float* in, float* sums) {
  __shared__ float partial[kThreads];
  partial[threadIdx.x] = in[blockIdx.x * kThreads + threadIdx.x];
  __syncthreads();
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = partial[0];
}

__global__ void histogram(const unsigned char* in, unsigned* counts, unsigned n) {
  __shared__ unsigned own[kThreads];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (unsigned i = blockIdx.x * kThreads + threadIdx.x; i < n; i += gridDim.x * kThreads)
    atomicAdd(&own[in[i]], 1);
  __syncthreads();
  atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

int main(int argc, char** argv) {
  constexpr int kSide = 4096;
  constexpr size_t kCount = size_t{kSide} * kSide;
  constexpr size_t kBytes = kCount * sizeof(float);
  const std::string name = argc > 1 ? argv[1] : "";
  std::vector<unsigned> words(kCount);
  unsigned state = 1;
  for (unsigned& word : words) word = (state = state * 1664525 + 1013904223) >> 2U | 1U << 29U;
  float* in = nullptr;
  float* out = nullptr;
  cudaMalloc(&in, kBytes);
  cudaMalloc(&out, kBytes);
  cudaMemcpy(in, words.data(), kBytes, cudaMemcpyHostToDevice);
  cudaMemset(out, 0, kThreads * sizeof(unsigned));

  for (int i = 0; i < 2 && name == "stencil"; ++i)
    stencil<<<dim3(kSide / kTile, kSide / kTile), dim3(kTile, kTile)>>>(in, out, kSide);
  if (name == "product")
    product<<<dim3(32, 32), dim3(kTile, kTile)>>>(in, in + kCount / 2, out, 512);
  for (int i = 0; i < 2 && name == "reduction"; ++i)
    reduction<<<kCount / kThreads, kThreads>>>(in, out);
  if (name == "histogram") {
    histogram<<<1024, kThreads>>>(reinterpret_cast<unsigned char*>(in),
                                  reinterpret_cast<unsigned*>(out), kBytes);
  }
  cudaFree(in);
  return cudaFree(out);
}
