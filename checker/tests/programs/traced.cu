// Kernels whose traces are known. trace_test.cpp finds a line by the name in its comment, and a
// kernel by the number of its launch.
#include <cuda_fp16.h>

struct Point {
  int id;
  float at[2];
};

__constant__ int weights[4] = {10, 20, 30, 40};

__global__ void branches(int* out, int n) {
  const int lane = threadIdx.x % 32;
  int value;
  const bool is_odd = lane % 2 == 1;  // at: bool
  if (threadIdx.x >= n) {
    return;  // at: return
  }
  if (is_odd) {
    value = 3 * lane;  // at: odd
  } else {
    value = -lane;  // at: even
  }
  int sum = 0;  // at: joined
  for (int i = 0; i < lane % 4; ++i) {
    const int square = i * i;  // at: square
    sum += square + 1;         // at: sum
  }
  if (lane < 4 || lane == 9) sum = 100;  // at: one-line if
  out[threadIdx.x] = value + sum;        // at: result
}

__device__ int factorial(int n) {
  if (n <= 1) return 1;
  const int rest = factorial(n - 1);
  return n * rest;  // at: product
}

__device__ __forceinline__ float scaled(const Point& point, float by) {
  const float result = point.at[1] * by;  // at: inlined
  return result;
}

__global__ void values(const float* data, Point point, long long* out) {
  const int lane = threadIdx.x;
  const float* own = data + 2 * lane;
  const float2 pair = {0.1F, own[1]};
  const unsigned char byte = 250 + lane;
  const long long wide = -5'000'000'000LL * lane;
  const double third = lane / 3.0;
  const __half small = __float2half(0.5F * lane);
  int slots[3];
  slots[1] = weights[lane % 4];  // at: typed
  const int product = factorial(lane % 5);
  const float twice = scaled(point, 2);  // at: called
  {
    const int lane = 7;
    out[32 + threadIdx.x] = lane + threadIdx.x;  // at: shadowed
  }
  out[lane] = pair.y + byte + wide + third + __half2float(small) + slots[1] + product + twice;
}

__global__ void exchange(int* out) {
  __shared__ int tile[64];
  tile[threadIdx.x] = 100 * blockIdx.x + threadIdx.x;  // at: fill
  __syncthreads();                                     // at: barrier
  int total = tile[63 - threadIdx.x];                  // at: reversed
  for (int distance = 16; distance > 0; distance /= 2) {
    total += __shfl_down_sync(~0U, total, distance);  // at: shuffle
  }
  if (threadIdx.x % 32 == 0) atomicAdd(out, total);  // at: atomic
}

__global__ void costs(const float* data, float* out) {
  __shared__ __align__(16) float tile[32][32];
  const int lane = threadIdx.x;
  for (int row = 0; row < 32; ++row) tile[row][lane] = data[32 * row + lane];  // at: rows
  __syncthreads();
  const float column = tile[lane][5];  // at: column
  const float* four = &tile[0][0] + 4 * lane;
  const float sum = four[0] + four[1] + four[2] + four[3];    // at: merged
  const float spread = data[1024 + 8 * lane];                 // at: spread
  out[lane] = column + sum + spread * data[1024 + 8 * lane];  // at: again
}

__global__ void long_loop(int* out, int n) {
  int sum = 0;
  for (int i = 0; i < n; ++i) {
    sum += i;  // at: long
  }
  out[threadIdx.x] = sum;
}

__device__ __forceinline__ int clamped(int value, int most) {
  if (value < 0) return 0;
  if (value > most) return most;
  return value;  // at: in range
}

__global__ void jumps(int* out) {
  const int lane = threadIdx.x;
  int x = 0;
  int round = 0;
  while (true) {
    if (++round == 1) continue;
    if (round > lane / 16 + 1) break;
    ++x;  // at: after continue
  }
  switch (lane % 4) {
    case 0:
      x += 10;
      break;
    case 1:
      x += 20;  // at: falls through
    default:
      x += 30;  // at: default
  }
  const int inside = clamped(lane - 4, 20);
  out[lane] = x + inside;
}

int main() {
  float* numbers = nullptr;
  int* results = nullptr;
  long long* wide_results = nullptr;
  float* sums = nullptr;
  cudaMallocManaged(&numbers, 2048 * sizeof(float));
  cudaMalloc(&results, 64 * sizeof(int));
  cudaMalloc(&wide_results, 64 * sizeof(long long));
  cudaMalloc(&sums, 32 * sizeof(float));
  for (int i = 0; i < 2048; ++i) numbers[i] = 0.25F * static_cast<float>(i);

  branches<<<1, 44>>>(results, 40);
  values<<<1, 32>>>(numbers, {9, {1.5F, 2.5F}}, wide_results);
  exchange<<<dim3(3, 2), 64>>>(results);
  costs<<<1, 32>>>(numbers, sums);
  long_loop<<<1, 32>>>(results, 3000);
  jumps<<<1, 32>>>(results);
  return cudaDeviceSynchronize();
}
