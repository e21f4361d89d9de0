// One mistake a case.
#include <cuda_pipeline.h>

#include "cases.cuh"

__device__ int g_total;
__device__ int g_flag;
__constant__ int c_table[8];

__global__ void sum_without_atomic(int* in, int* /*out*/) {
  g_total += in[id()];  // finding: race
}

__global__ void histogram_not_cleared(int* in, int* out) {
  __shared__ int bins[32];
  atomicAdd(&bins[in[id()] % 32], 1);  // finding: uninitialized
  __syncthreads();
  out[threadIdx.x] = bins[threadIdx.x % 32];
}

__global__ void accumulates_into_garbage(int* in, int* out) {
  out[id()] += in[id()];  // finding: uninitialized
}

__global__ void sum_not_initialised(int* in, int* out) {
  int sum[4];
  for (int i = 0; i < in[3]; ++i) sum[i] += in[i];  // finding: uninitialized
  out[id()] = sum[in[1]];
}

// In these three, the opposite of the garbage gives the same result.
__global__ void garbage_through_a_clamp(int* /*in*/, int* out) {
  __shared__ volatile int unset[32];
  int packed = 0;
  const int value = unset[threadIdx.x];  // finding: uninitialized
  asm("cvt.pack.sat.u8.s32.b32 %0, %1, 0, 0;" : "=r"(packed) : "r"(value));
  out[id()] = packed;
}

__global__ void garbage_through_a_difference(int* /*in*/, int* out) {
  __shared__ volatile unsigned unset[64];
  out[id()] = __vabsdiffu4(unset[threadIdx.x], unset[threadIdx.x + 32]);  // finding: uninitialized
}

__global__ void garbage_through_a_balanced_mask(int* /*in*/, int* out) {
  __shared__ volatile int unset[32];
  out[id()] = __dp4a(unset[threadIdx.x], 0x000100FF, 0);  // finding: uninitialized
}

__global__ void reads_before_the_start(int* in, int* out) {
  out[id()] = in[id() - 1];  // finding: out-of-bounds
}

__global__ void overruns_into_next_array(int* in, int* out) {
  __shared__ int first[32];
  __shared__ int second[32];
  first[threadIdx.x] = second[threadIdx.x] = in[id()];
  __syncthreads();
  out[id()] = first[threadIdx.x + 1] + second[31 - threadIdx.x];  // finding: out-of-bounds
}

__global__ void overruns_local_array(int* in, int* out) {
  int own[4] = {1, 2, 3, 4};
  own[in[id()] % 5] = 7;  // finding: out-of-bounds
  out[id()] = own[in[id()] % 4];
}

__global__ void overruns_into_next_local_array(int* in, int* out) {
  int first[4] = {1, 2, 3, 4};
  int second[4] = {5, 6, 7, 8};
  first[in[id()] % 5] = 7;  // finding: out-of-bounds
  out[id()] = first[in[id()] % 4] + second[in[id()] % 4];
}

__global__ void overruns_constants(int* in, int* out) {
  out[id()] = c_table[in[id()]];  // finding: out-of-bounds
}

__global__ void barrier_in_each_branch(int* in, int* out) {
  if (threadIdx.x < 32) {
    out[id()] = 1;
    __syncthreads();  // finding: barrier-divergence
    in[id()] = out[id() + 32];
  } else {
    out[id()] = in[id()];
    __syncthreads();  // finding: barrier-divergence
  }
}

__global__ void shuffle_in_a_branch(int* in, int* out) {
  int value = in[id()];
  if (threadIdx.x < 16) value += __shfl_down_sync(kAllLanes, value, 1);  // finding: warp-mask
  __syncthreads();
  out[id()] = value;
}

__global__ void shuffle_from_exited_lane(int* in, int* out) {
  if (threadIdx.x >= 20) return;
  int value = in[id()];
  for (int step = 16; step > 0; step /= 2) {
    value += __shfl_down_sync(kAllLanes, value, step);  // finding: warp-mask
  }
  if (threadIdx.x == 0) *out = value;
}

__global__ void flag_without_fence(int* in, int* out) {
  if (blockIdx.x == 0) {
    in[9] = 5;  // finding: race
    atomicExch(&g_flag, 1);
  } else {
    while (atomicAdd(&g_flag, 0) == 0) {
    }
    *out = in[9];  // finding: race
  }
}

__global__ void reads_total_too_soon(int* in, int* out) {
  atomicAdd(&g_total, in[id()]);  // finding: race
  __syncthreads();
  if (id() == 127) *out = g_total;  // finding: race
}

__global__ void scan_in_place(int* in, int* out) {
  __shared__ int sums[64];
  sums[threadIdx.x] = in[id()];
  for (unsigned step = 1; step < 64; step *= 2) {
    __syncthreads();
    if (threadIdx.x >= step) sums[threadIdx.x] += sums[threadIdx.x - step];  // finding: race
  }
  out[id()] = sums[threadIdx.x];
}

__global__ void copy_not_waited_for(int* in, int* out) {
  __shared__ int tile[32];
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[id()], 4);
  __pipeline_commit();
  __syncthreads();
  out[id()] = tile[31 - threadIdx.x];  // finding: uninitialized
}

__global__ void bytes_of_one_word(int* in, int* out) {
  out[id() / 4] = in[id()] << (id() % 4 * 8);  // finding: race
}

__global__ void misaligned_in_shared(int* in, int* out) {
  __shared__ unsigned char bytes[256];
  *reinterpret_cast<int*>(bytes + in[1] + 4 * threadIdx.x) = 1;  // finding: misaligned
  __syncthreads();
  out[id()] = bytes[4 * threadIdx.x + 1];
}

__global__ void never_counts_down(int* in, int* out) {
  for (unsigned i = in[9]; i != 0; i -= 2 * in[0]) out[id()] = i;  // finding: no-progress
}

__global__ void waits_for_nobody(int* /*in*/, int* /*out*/) {
  while (atomicAdd(&g_flag, 0) == 0) __nanosleep(10);  // finding: no-progress
}

__global__ void uses_freed(int* in, int* out) {
  out[id()] = in[id()];  // finding: out-of-bounds
}

int main(int argc, char** argv) {
  const std::vector<Case> cases{
      launching(sum_without_atomic, 4, 64),
      launching(histogram_not_cleared, 1, 64),
      launching(accumulates_into_garbage, 2, 32),
      launching(sum_not_initialised, 1, 1),
      launching(garbage_through_a_clamp, 1, 32),
      launching(garbage_through_a_difference, 1, 32),
      launching(garbage_through_a_balanced_mask, 1, 32),
      launching(reads_before_the_start, 2, 32),
      launching(overruns_into_next_array, 1, 32),
      launching(overruns_local_array, 1, 32),
      launching(overruns_into_next_local_array, 1, 32),
      launching(overruns_constants, 1, 32),
      launching(barrier_in_each_branch, 1, 64),
      launching(shuffle_in_a_branch, 1, 32),
      launching(shuffle_from_exited_lane, 1, 32),
      launching(flag_without_fence, 2, 1),
      launching(reads_total_too_soon, 2, 64),
      launching(scan_in_place, 1, 64),
      launching(copy_not_waited_for, 1, 32),
      launching(bytes_of_one_word, 1, 32),
      launching(misaligned_in_shared, 1, 32),
      launching(never_counts_down, 1, 32),
      launching(waits_for_nobody, 2, 32),
      [](int* in, int* out) {
        return cudaFree(in) == cudaSuccess && launching(uses_freed, 1, 32)(in, out);
      },
      [](int* in, int* out) {
        uses_freed<<<kCount / 8192, 256>>>(in, out);  // finding: invalid-launch
        return true;
      },
      [](int* in, int* out) {
        cudaMemcpy(out, in, 8L * kCount, cudaMemcpyDeviceToDevice);  // finding: api-error
        return true;
      },
      [](int* /*in*/, int* out) {
        return cudaMalloc(&out, size_t{1} << 40U) == cudaSuccess;  // finding: api-error
      }};
  return run_one_of(cases, argc, argv);
}
