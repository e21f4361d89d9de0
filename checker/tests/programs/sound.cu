// Correct code that a careless check would complain of.
#include "cases.cuh"

__device__ int g_lock;
__device__ int g_sum;
__device__ unsigned g_tickets;
__device__ volatile int g_ready;
__device__ float g_largest;

__global__ void spin_lock_in_a_warp(int* in, int* out) {
  while (atomicCAS(&g_lock, 0, 1) != 0) {
  }
  __threadfence();
  *out = g_sum += in[id()];
  __threadfence();
  atomicExch(&g_lock, 0);
}

__global__ void last_block_adds_up(int* in, int* out) {
  __shared__ bool last;
  if (threadIdx.x == 0) {
    out[1 + blockIdx.x] = in[id()];
    __threadfence();
    last = atomicInc(&g_tickets, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (!last || threadIdx.x != 0) return;
  int sum = 0;
  for (unsigned i = 1; i <= gridDim.x; ++i) sum += out[i];
  *out = sum;
  g_tickets = 0;
}

__global__ void waits_for_a_later_block(int* in, int* out) {
  if (blockIdx.x == 2) {
    in[0] = 42;
    __threadfence();
    g_ready = 1;
    return;
  }
  while (g_ready == 0) {
  }
  __threadfence();
  out[blockIdx.x] = in[0];
}

__global__ void maximum_by_compare_and_swap(int* in, int* out) {
  int* bits = reinterpret_cast<int*>(&g_largest);
  int old = *bits;
  for (int assumed = old + 1; assumed != old;) {
    assumed = old;
    old = atomicCAS(bits, assumed, __float_as_int(fmaxf(__int_as_float(assumed), in[id()])));
  }
  out[id()] = 0;
}

__global__ void neighbouring_bytes(int* in, int* out) {
  reinterpret_cast<char*>(out)[id()] = static_cast<char>(in[id()]);
}

__global__ void unused_halo(int* in, int* out) {
  __shared__ int tile[34];
  tile[threadIdx.x + 1] = in[id()];
  __syncthreads();
  const int left = tile[threadIdx.x];
  out[id()] = threadIdx.x > 0 ? left : 7;
}

__global__ void selects_on_unused_cells(int* in, int* out) {
  __shared__ int tile[32];
  if (threadIdx.x < 20) tile[threadIdx.x] = in[id()];
  __syncthreads();
  const int value = tile[threadIdx.x] > 3 ? tile[threadIdx.x] * 3 : -1;
  __syncthreads();
  if (threadIdx.x < 20) out[id()] = value;
}

struct Padded {
  char tag;
  int value;
};

__global__ void copies_padding(int* in, int* out) {
  __shared__ alignas(8) Padded tile[32];
  tile[threadIdx.x].tag = 1;
  tile[threadIdx.x].value = in[id()];
  __syncthreads();
  reinterpret_cast<Padded*>(out)[id()] = tile[31 - threadIdx.x];
}

__global__ void partial_warp(int* in, int* out) {
  const unsigned mask = __ballot_sync(kAllLanes, threadIdx.x < 20);
  if (threadIdx.x >= 20) return;
  int value = in[id()];
  for (int step = 16; step > 0; step /= 2) {
    const int other = __shfl_down_sync(mask, value, step);
    if (threadIdx.x + step < 20) value += other;
  }
  if (threadIdx.x == 0) *out = value;
}

__global__ void two_buffers(int* in, int* out) {
  __shared__ int sums[2][64];
  int side = 0;
  sums[0][threadIdx.x] = in[id()];
  for (unsigned step = 1; step < 64; step *= 2, side ^= 1) {
    __syncthreads();
    sums[side ^ 1][threadIdx.x] =
        sums[side][threadIdx.x] + (threadIdx.x >= step ? sums[side][threadIdx.x - step] : 0);
  }
  out[id()] = sums[side][threadIdx.x];
}

__global__ void global_memory_within_a_block(int* in, int* out) {
  in[id()] *= 2;
  __syncthreads();
  out[id()] = in[id() ^ 63];
}

__global__ void shared_histogram(int* in, int* out) {
  __shared__ int bins[8];
  if (threadIdx.x < 8) bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[in[id()] % 8], 1);
  __syncthreads();
  if (threadIdx.x < 8) out[threadIdx.x] = bins[threadIdx.x];
}

__global__ void everyone_raises_a_flag(int* in, int* out) {
  if (in[id()] % 3 == 0) *out = 1;
}

__global__ void long_but_finite(int* in, int* out) {
  unsigned state = in[1];
  for (int i = 0; i < 500'000; ++i) state = state * 5 + 1;
  *out = static_cast<int>(state % 4);
}

__global__ void one_thread_reads_it_all(const char* bytes, int count, int* out) {
  int sum = 0;
  for (int i = 0; i < count; ++i) sum += bytes[i] != 0 ? 1 : 0;
  *out = sum;
}

bool read_serially(int* /*in*/, int* out) {
  constexpr int kBytes = 2'000'000;
  char* bytes = nullptr;
  cudaMalloc(&bytes, kBytes);
  cudaMemset(bytes, 1, kBytes);
  one_thread_reads_it_all<<<1, 1>>>(bytes, kBytes, out);
  return value_at(out) == kBytes;
}

bool asks_about_default_streams(int* /*in*/, int* /*out*/) {
  unsigned flags = 1;
  int priority = 1;
  return cudaStreamGetFlags(cudaStreamLegacy, &flags) == cudaSuccess && flags == 0 &&
         cudaStreamGetPriority(cudaStreamPerThread, &priority) == cudaSuccess && priority == 0;
}

__global__ void takes_most_of_the_heap(int* got) { *got = malloc(5 << 20) != nullptr ? 1 : 0; }

bool a_reset_empties_the_heap(int* /*in*/, int* got) {
  for (int round = 0; round < 2; ++round) {
    takes_most_of_the_heap<<<1, 1>>>(got);
    if (value_at(got) != 1) return false;
    cudaDeviceReset();
    cudaMalloc(&got, sizeof *got);
  }
  return true;
}

int main(int argc, char** argv) {
  const std::vector<Case> cases{launching(spin_lock_in_a_warp, 2, 64, 0, 8128),
                                launching(last_block_adds_up, 8, 64, 0, 1792),
                                launching(waits_for_a_later_block, 3, 1, 1, 42),
                                launching(maximum_by_compare_and_swap, 4, 64),
                                launching(neighbouring_bytes, 3, 3, 0, 0x03020100),
                                launching(unused_halo, 1, 32, 0, 7),
                                launching(selects_on_unused_cells, 1, 32, 5, 15),
                                launching(copies_padding, 1, 32, 1, 31),
                                launching(partial_warp, 1, 32, 0, 190),
                                launching(two_buffers, 1, 64, 63, 2016),
                                launching(global_memory_within_a_block, 2, 64, 0, 126),
                                launching(shared_histogram, 1, 128, 3, 16),
                                launching(everyone_raises_a_flag, 8, 128, 0, 1),
                                launching(long_but_finite, 1, 1, 0, 1),
                                read_serially,
                                asks_about_default_streams,
                                a_reset_empties_the_heap,
                                [](int* /*in*/, int* out) {
                                  return cudaMalloc(&out, size_t{1} << 40U) ==
                                         cudaErrorMemoryAllocation;
                                }};
  return run_one_of(cases, argc, argv);
}
