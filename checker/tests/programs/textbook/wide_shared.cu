// One warp a launch, in seeded patterns of 8- and 16-byte shared accesses: lanes that sit out, that
// pair up, and that collide. Then neighbouring narrow accesses, which the assembler may merge.
#include "workbench.cuh"

struct Pattern {
  int element[32];  // negative for a lane that sits out
};

template <class T>
__global__ void round_trip(Pattern pattern, const T* in, T* out) {
  __shared__ T tile[64];
  const int i = pattern.element[threadIdx.x];
  const T value = in[0];
  if (i >= 0) tile[i] = value;
  __syncthreads();
  if (i >= 0) out[threadIdx.x] = tile[i];
}

// Each bit of `Used` is an element, after the lane's first, that it stores and loads.
template <class T, int Stride, unsigned Used, bool Dynamic = false>
__global__ void neighbours(const T* in, T* out) {
  __shared__ T fixed[32 * Stride + 8];
  extern __shared__ int4 dynamic[];
  T* tile = Dynamic ? reinterpret_cast<T*>(dynamic) : fixed;
#pragma unroll
  for (unsigned i = 0; i < 8; ++i) {
    if ((Used >> i & 1U) != 0) tile[threadIdx.x * Stride + i] = in[i];
  }
  __syncthreads();
  T sum = 0;
#pragma unroll
  for (unsigned i = 0; i < 8; ++i) {
    if ((Used >> i & 1U) != 0) sum = sum * 3 + tile[(31 - threadIdx.x) * Stride + i];
  }
  out[threadIdx.x] = sum;
}

unsigned draw(unsigned below) {
  static unsigned state = 7;
  return ((state = state * 1664525 + 1013904223) >> 16U) % below;
}

Pattern random_pattern() {
  const unsigned shared_bits = draw(2) == 0 ? draw(4) : draw(32);
  const unsigned absent = draw(3) == 0 ? draw(32) : 0;
  const unsigned first = draw(3) == 0 ? draw(32) : 0;
  const unsigned range = 4U << draw(5);
  const bool scattered = draw(2) == 0;
  Pattern pattern{};
  for (unsigned lane = 0; lane < 32; ++lane) {
    const unsigned leader = lane & ~shared_bits;
    pattern.element[lane] =
        leader < lane ? pattern.element[leader] : (scattered ? draw(range) : lane % range);
  }
  if (draw(4) == 0) pattern.element[draw(32)] = 63;
  for (unsigned lane = 0; lane < 32; ++lane) {
    if (((lane ^ 31U) & absent) != 0 || lane < first) pattern.element[lane] = -1;
  }
  return pattern;
}

template <class T, int Stride, unsigned... Used>
void try_neighbours(const void* in, void* out) {
  (MEASURE("neighbours",
           neighbours<T, Stride, Used><<<1, 32>>>(static_cast<const T*>(in), static_cast<T*>(out))),
   ...);
}

int main() {
  const float* in = random_array<float>(64);
  auto* out = random_array<float>(256);
  for (int i = 0; i < 50; ++i) {
    MEASURE("8 bytes", round_trip<<<1, 32>>>(random_pattern(), reinterpret_cast<const float2*>(in),
                                             reinterpret_cast<float2*>(out)));
    MEASURE("16 bytes", round_trip<<<1, 32>>>(random_pattern(), reinterpret_cast<const float4*>(in),
                                              reinterpret_cast<float4*>(out)));
  }
  try_neighbours<float, 8, 0x3, 0x5, 0x6, 0x7, 0x9, 0xB, 0xD, 0xE, 0x1F, 0x3C, 0x7E, 0xFF>(in, out);
  try_neighbours<float, 6, 0x7, 0xF, 0x1E>(in, out);
  try_neighbours<double, 4, 0x3, 0x6, 0xF>(in, out);
  try_neighbours<unsigned char, 8, 0x3, 0x7, 0xF, 0xFF>(in, out);
  try_neighbours<short, 8, 0x3, 0xF, 0xFF>(in, out);
  MEASURE("dynamic", neighbours<float, 4, 0xF, true><<<1, 32, 1024>>>(in, out));
  return cudaDeviceSynchronize();
}
