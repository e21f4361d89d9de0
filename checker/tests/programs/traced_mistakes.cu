// Mistakes that a student must be able to find from a trace. The argument chooses one. The tests
// find a line by the name in its comment.
#include <cstring>

constexpr int kTile = 16;

__global__ void fill(float* data) { data[blockIdx.x * blockDim.x + threadIdx.x] = threadIdx.x; }

__global__ void reverse(const float* in, float* out) {
  __shared__ float tile[64];
  tile[threadIdx.x] = in[threadIdx.x];        // at: write
  out[threadIdx.x] = tile[63 - threadIdx.x];  // at: read
}

// The loop that loads the tile stops one column short of the halo.
__global__ void blur(const float* in, float* out) {
  __shared__ float tile[4][kTile + 2];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  for (int column = x; column < kTile + 1; column += kTile) {
    tile[y][column] = in[y * (kTile + 2) + column];  // at: load tile
  }
  __syncthreads();
  const float sum = tile[y][x] + tile[y][x + 1] + tile[y][x + 2];  // at: halo
  out[y * kTile + x] = sum / 3;
}

__global__ void transpose(const float* in, float* out) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = in[32 * threadIdx.y + threadIdx.x];
  __syncthreads();
  out[32 * threadIdx.y + threadIdx.x] = tile[threadIdx.x][threadIdx.y];  // at: conflict
}

// The barrier after the read is missing, so the race is with the next iteration.
__global__ void rotate(float* data) {
  __shared__ float ring[64];
  float value = data[threadIdx.x];
  for (int round = 0; round < 3; ++round) {
    ring[threadIdx.x] = value;  // at: overwrite
    __syncthreads();
    value = ring[(threadIdx.x + 32) % 64];  // at: take
  }
  data[threadIdx.x] = value;
}

__global__ void shift(const float* in, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < 2000; ++k) sum += 1;
  out[i] = in[i + 1] + sum;  // at: overrun
}

int main(int argc, char** argv) {
  const auto is = [&](const char* name) { return argc > 1 && std::strcmp(argv[1], name) == 0; };
  float* in = nullptr;
  float* out = nullptr;
  cudaMalloc(&in, 1024 * sizeof(float));
  cudaMalloc(&out, 1024 * sizeof(float));
  if (is("nothing")) fill<<<1, 2048>>>(in);
  if (is("nothing")) return 0;
  fill<<<4, 256>>>(in);
  if (is("barrier")) reverse<<<1, 64>>>(in, out);
  if (is("halo")) blur<<<1, dim3(kTile, 4)>>>(in, out);
  if (is("banks")) transpose<<<1, dim3(32, 32)>>>(in, out);
  if (is("loop")) rotate<<<1, 64>>>(in);
  if (is("overrun")) shift<<<8, 128>>>(in, out);
  return cudaDeviceSynchronize();
}
