// Mistakes with barriers. The fix of each is exactly what its advice says to do. It is a
// template argument, so that the faulty kernel has no trace of it.
#include "pairs.cuh"

template <bool Fixed>
__global__ void barrier_in_if(int* x) {
  __shared__ int tile[32];
  if (threadIdx.x < 32) {
    tile[threadIdx.x] = x[threadIdx.x];
    if (!Fixed) __syncthreads();  // finding: barrier-divergence
  }
  if (Fixed) __syncthreads();
  x[64 + threadIdx.x] = tile[threadIdx.x % 32];
}

// The threads that skip it are in the same warp, and the array is in global memory.
template <bool Fixed>
__global__ void barrier_for_one_thread(int* x) {
  if (threadIdx.x == 0) {
    x[0] = 7;
    if (!Fixed) __syncthreads();  // finding: barrier-divergence
  }
  if (Fixed) __syncthreads();
  x[64 + threadIdx.x] = *static_cast<volatile int*>(x);
}

template <bool Fixed>
__global__ void barrier_in_one_block(int* x) {
  __shared__ int tile[64];
  tile[threadIdx.x] = x[threadIdx.x];  // finding: race
  if (Fixed || blockIdx.x == 0) __syncthreads();
  x[64 + blockIdx.x * 64 + threadIdx.x] = tile[63 - threadIdx.x];  // finding: race
}

template <bool Fixed>
__global__ void return_before_barrier(int* x) {
  __shared__ int tile[64];
  const bool is_inside = threadIdx.x < 50;
  if (!Fixed && !is_inside) return;
  tile[threadIdx.x] = is_inside ? x[threadIdx.x] : 0;
  __syncthreads();
  if (is_inside) x[64 + threadIdx.x] = tile[threadIdx.x + 1];  // finding: uninitialized
}

template <bool Fixed>
__global__ void one_barrier_per_iteration(int* x) {
  __shared__ int tile[64];
  int sum = 0;
  for (unsigned step = 0; step < 3; ++step) {
    tile[threadIdx.x] = x[64 * step + threadIdx.x];  // finding: race
    __syncthreads();
    sum += tile[63 - threadIdx.x];  // finding: race
    if (Fixed) __syncthreads();
  }
  x[256 + threadIdx.x] = sum;
}

// The first pair of threads that races is in one warp, and only the last thread's is not.
template <bool Fixed>
__global__ void next_neighbour(int* x) {
  __shared__ int tile[64];
  tile[threadIdx.x] = x[threadIdx.x];  // finding: race
  if (Fixed) __syncthreads();
  x[64 + threadIdx.x] = tile[(threadIdx.x + 1) % blockDim.x];  // finding: race
}

template <bool Fixed>
__global__ void neighbour_in_warp(int* x) {
  __shared__ int tile[64];
  tile[threadIdx.x] = x[threadIdx.x];  // finding: race
  if (Fixed) __syncwarp();
  x[64 + threadIdx.x] = tile[threadIdx.x ^ 1U];  // finding: race
}

template <bool Fixed>
__global__ void warp_barrier_for_a_block(int* x) {
  __shared__ int tile[64];
  tile[threadIdx.x] = x[threadIdx.x];  // finding: race
  Fixed ? __syncthreads() : __syncwarp();
  x[64 + threadIdx.x] = tile[63 - threadIdx.x];  // finding: race
}

template <bool Fixed>
__global__ void fence_for_a_barrier(int* x) {
  __shared__ int tile[64];
  tile[threadIdx.x] = x[threadIdx.x];  // finding: race
  Fixed ? __syncthreads() : __threadfence_block();
  x[64 + threadIdx.x] = tile[63 - threadIdx.x];  // finding: race
}

template <bool Fixed>
__global__ void tree_without_barriers(int* x) {
  __shared__ int part[128];
  part[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) part[threadIdx.x] += part[threadIdx.x + half];  // finding: race
    if (Fixed) __syncthreads();
  }
  if (threadIdx.x == 0) x[128] = part[0];
}

// A __syncwarp() between the steps is there already, and cannot fix a race within one step.
template <bool Fixed>
__global__ void last_warp_of_a_sum(int* x) {
  __shared__ int part[64];
  part[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  if (threadIdx.x >= 32) return;
  for (unsigned half = blockDim.x / 2; half > 0 && !Fixed; half /= 2) {
    part[threadIdx.x] += part[threadIdx.x + half];  // finding: race
    __syncwarp();
  }
  for (unsigned half = blockDim.x / 2; half > 0 && Fixed; half /= 2) {
    const int other = part[threadIdx.x + half];
    __syncwarp();
    part[threadIdx.x] += other;
    __syncwarp();
  }
  if (threadIdx.x == 0) x[64] = part[0];
}

template <bool Fixed>
__global__ void guard_off_by_one(int* x) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (Fixed ? i < 1000 : i <= 1000) x[i] = 1;  // finding: out-of-bounds
}

using Kernel = void (*)(int*);

std::function<void(bool)> launching(Kernel faulty, Kernel right, int blocks, int threads) {
  return [=](bool fixed) { (fixed ? right : faulty)<<<blocks, threads>>>(zeros(1000)); };
}

int main(int argc, char** argv) {
  return run_one_of(
      {{"barrier-divergence", "skips it",
        launching(barrier_in_if<false>, barrier_in_if<true>, 1, 64)},
       {"barrier-divergence", "move it out",
        launching(barrier_for_one_thread<false>, barrier_for_one_thread<true>, 1, 32)},
       {"race", "Move it out of its `if`",
        launching(barrier_in_one_block<false>, barrier_in_one_block<true>, 2, 64)},
       {"uninitialized", "exited without reaching the barrier",
        launching(return_before_barrier<false>, return_before_barrier<true>, 1, 64)},
       {"race", "Add a second __syncthreads()",
        launching(one_barrier_per_iteration<false>, one_barrier_per_iteration<true>, 1, 64)},
       {"race", "Put __syncthreads()",
        launching(next_neighbour<false>, next_neighbour<true>, 1, 64)},
       {"race", "Put __syncwarp()",
        launching(neighbour_in_warp<false>, neighbour_in_warp<true>, 1, 64)},
       {"race", "Use __syncthreads() there instead",
        launching(warp_barrier_for_a_block<false>, warp_barrier_for_a_block<true>, 1, 64)},
       {"race", "does not make any thread wait",
        launching(fence_for_a_barrier<false>, fence_for_a_barrier<true>, 1, 64)},
       {"race", "must call __syncthreads() after each",
        launching(tree_without_barriers<false>, tree_without_barriers<true>, 1, 128)},
       {"race", "Read into a variable first, then call __syncwarp()",
        launching(last_warp_of_a_sum<false>, last_warp_of_a_sum<true>, 1, 64)},
       {"out-of-bounds", "`<` and not `<=`",
        launching(guard_off_by_one<false>, guard_off_by_one<true>, 4, 256)}},
      argc, argv);
}
