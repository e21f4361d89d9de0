// Mistakes in kernels, each with its fix, and the advice that each must get.
#include <cooperative_groups.h>
#include <mma.h>
#include <array>

#include "pairs.cuh"

namespace wmma = nvcuda::wmma;

__global__ void narrow_atomic(int* x, bool fixed) {
  fixed ? atomicAdd(x, 1) : atomicAdd_block(x, 1);  // finding: race
}

__global__ void narrow_fence(volatile int* x, bool fixed) {
  if (blockIdx.x == 0) {
    x[1] = 7;
    fixed ? __threadfence() : __threadfence_block();
    x[0] = 1;
    return;
  }
  while (x[0] == 0) {
  }
  __threadfence();
  x[2] = x[1];  // finding: race
}

__global__ void lock_without_first_fence(int* x, bool fixed) {
  while (atomicCAS(x, 0, 1) != 0) {
  }
  if (fixed) __threadfence();
  x[1] += 1;  // finding: race
  __threadfence();
  atomicExch(x, 0);
}

__global__ void volatile_stores(volatile int* x, bool fixed) {
  __threadfence();
  x[fixed ? blockIdx.x : 0] = static_cast<int>(blockIdx.x);  // finding: race
}

__global__ void peek_before_atomic(int* x, bool fixed) {
  const auto value = static_cast<int>(blockIdx.x + 1);
  if (fixed || *x < value) atomicMax(x, value);  // finding: race
}

__global__ void lost_update(int* x, bool fixed) {
  if (fixed) {
    atomicAdd(&x[threadIdx.x], 1);
    return;
  }
  const int before = x[threadIdx.x];  // finding: race
  x[threadIdx.x] = before + 1;        // finding: race
}

// The fastest block has gone on to the next round by the time that the slowest leaves the barrier.
__global__ void one_grid_barrier(int* x, bool fixed) {
  const auto grid = cooperative_groups::this_grid();
  for (int round = 0; round < 3; ++round) {
    const int next = x[(blockIdx.x + 1) % gridDim.x];  // finding: race
    if (fixed) grid.sync();                            // finding: invalid-launch
    x[blockIdx.x] = next + 1;                          // finding: race
    grid.sync();
  }
}

__global__ void signed_byte(int* x, bool fixed) {
  x[300] = 200;
  const auto* text = reinterpret_cast<volatile signed char*>(x + 300);
  atomicAdd(&x[fixed ? static_cast<unsigned char>(*text) : *text], 1);  // finding: out-of-bounds
}

__global__ void unsigned_index(int* x, bool fixed) {
  const unsigned left = threadIdx.x - (fixed ? 0 : 1);
  x[threadIdx.x + 64] = x[left];  // finding: out-of-bounds
}

__global__ void store_at(int* x, unsigned step) {
  x[size_t{step} * (blockIdx.x * blockDim.x + threadIdx.x)] = 1;  // finding: out-of-bounds
}

__global__ void half_a_warp(int* x, bool fixed) {
  wmma::fragment<wmma::accumulator, 16, 16, 16, int> sum;
  wmma::fill_fragment(sum, 1);
  if (threadIdx.x >= (fixed ? 32 : 16)) return;
  wmma::store_matrix_sync(x, sum, 16, wmma::mem_row_major);  // finding: warp-mask
}

// Rows of A that are never filled spoil only the same rows of the product.
__global__ void unfilled_rows(int* x, bool fixed) {
  __shared__ __align__(32) half tile[16][16];
  __shared__ __align__(32) float product[16][16];
  for (unsigned i = threadIdx.x; i < 128; i += 32) tile[i / 16][i % 16] = 1.0F;
  __syncwarp();
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
  wmma::fill_fragment(b, 1.0F);
  wmma::fill_fragment(sum, 0);
  wmma::load_matrix_sync(a, tile[0], 16);  // finding: uninitialized
  wmma::mma_sync(sum, a, b, sum);
  wmma::store_matrix_sync(product[0], sum, 16, wmma::mem_row_major);
  x[threadIdx.x] = static_cast<int>(product[threadIdx.x % (fixed ? 8 : 9)][0]);
}

__global__ void one_long_loop(int* x, bool fixed) {
  auto value = static_cast<float>(threadIdx.x);
  const int steps = !fixed && blockIdx.x == 5 && threadIdx.x == 40 ? 20000 : 20;
  for (int i = 0; i < steps; ++i) value = value * value - 1;  // cause: imbalance
  x[blockIdx.x * blockDim.x + threadIdx.x] = static_cast<int>(value);
}

std::function<void(bool)> launching(void (*kernel)(int*, bool), int blocks, int threads) {
  return [=](bool fixed) { kernel<<<blocks, threads>>>(zeros(1 << 16), fixed); };
}

std::function<void(bool)> launching(void (*kernel)(volatile int*, bool)) {
  return [=](bool fixed) { kernel<<<2, 1>>>(zeros(8), fixed); };
}

void cooperatively(bool both_barriers) {
  int* x = zeros(8);
  std::array<void*, 2> arguments{static_cast<void*>(&x), &both_barriers};
  cudaLaunchCooperativeKernel(one_grid_barrier, 8, 1, arguments.data());
}

int main(int argc, char** argv) {
  return run_one_of(
      {{"race", "block scope", launching(narrow_atomic, 2, 1)},
       {"race", "A fence of block scope", launching(narrow_fence)},
       {"race", "after taking it", launching(lock_without_first_fence, 2, 1)},
       {"race", "`volatile` alone", launching(volatile_stores)},
       {"race", "Make both atomic", launching(peek_before_atomic, 2, 1)},
       {"race", "atomicAdd", launching(lost_update, 2, 32)},
       {"race", "grid.sync()", cooperatively},
       {"invalid-launch", "cudaLaunchCooperativeKernel",
        [](bool fixed) { fixed ? cooperatively(true) : launching(one_grid_barrier, 1, 1)(true); }},
       {"out-of-bounds", "unsigned char", launching(signed_byte, 1, 1)},
       {"out-of-bounds", "below zero", launching(unsigned_index, 1, 32)},
       {"out-of-bounds", "Guard",
        [](bool fixed) { store_at<<<4, 256>>>(zeros(fixed ? 1024 : 1000), 1); }},
       {"out-of-bounds", "not in bytes",
        [](bool fixed) { store_at<<<4, 256>>>(zeros(fixed ? 1024 : 256), 1); }},
       {"out-of-bounds", "furthest access",
        [](bool fixed) { store_at<<<4, 256>>>(zeros(1024), fixed ? 1 : 37); }},
       {"warp-mask", "All 32 lanes", launching(half_a_warp, 1, 64)},
       {"uninitialized", "`tile`", launching(unfilled_rows, 1, 32)},
       {"imbalance", "busiest", launching(one_long_loop, 256, 256)}},
      argc, argv);
}
