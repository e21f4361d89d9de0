// Shuffles, votes, barriers, atomics, asynchronous copies and cooperative groups.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>

#include <cuda/barrier>

#include "differential.cuh"

namespace cg = cooperative_groups;

constexpr unsigned kAll = 0xFFFFFFFF;

__device__ void warps(Sink& sink, const Operands& in) {
  const unsigned a = in.r[0];
  const unsigned b = in.r[1];
  const unsigned own_half = threadIdx.x % 2 == 0 ? 0x55555555 : 0xAAAAAAAA;
  EXACT(__shfl_sync(kAll, a, b));
  EXACT(__shfl_sync(kAll, in.l[0], b, 8));
  EXACT(__shfl_up_sync(kAll, a, 3));
  EXACT(__shfl_up_sync(kAll, a, b % 8, 16));
  EXACT(__shfl_down_sync(kAll, a, b % 40));
  EXACT(__shfl_down_sync(kAll, a, 2, 4));
  EXACT(__shfl_xor_sync(kAll, a, b % 32));
  EXACT(__shfl_xor_sync(kAll, a, b % 32, 8));
  EXACT(__shfl_xor_sync(own_half, a, 2));
  EXACT(__ballot_sync(kAll, a < b));
  EXACT(__ballot_sync(own_half, a < b) & own_half);
  EXACT(__all_sync(kAll, a != 3));
  EXACT(__any_sync(kAll, a == 3));
  EXACT(__uni_sync(kAll, a == 3));
  EXACT(__match_any_sync(kAll, a % 5));
  EXACT(__match_any_sync(kAll, in.l[0] >> 62U));
  int same = 0;
  EXACT(__match_all_sync(kAll, a == 3, &same));
  EXACT(same);
  EXACT(__reduce_add_sync(kAll, a));
  EXACT(__reduce_min_sync(kAll, static_cast<int>(a)));
  EXACT(__reduce_max_sync(own_half, a));
  EXACT(__reduce_xor_sync(kAll, a));
  EXACT(__syncthreads_count(a < b));
  EXACT(__syncthreads_and(a != 0x7F7F7F7F));
  EXACT(__syncthreads_or(a == b));
}

__device__ void groups(Sink& sink, const Operands& in) {
  const unsigned a = in.r[0];
  const cg::thread_block block = cg::this_thread_block();
  const auto eight = cg::tiled_partition<8>(block);
  const auto warp = cg::tiled_partition<32>(block);
  const auto two_warps = cg::tiled_partition<64>(block);
  EXACT(eight.shfl_down(a, 1));
  EXACT(eight.ballot(a % 2));
  EXACT(cg::reduce(eight, a, cg::plus<unsigned>()));
  EXACT(cg::reduce(warp, in.l[0], cg::greater<uint64_t>()));
  EXACT(cg::reduce(two_warps, a, cg::plus<unsigned>()));
  EXACT(cg::inclusive_scan(warp, a));
  EXACT(cg::labeled_partition(warp, a % 3).thread_rank());
  EXACT(cg::reduce(cg::binary_partition(warp, a % 2 == 0), a, cg::plus<unsigned>()));
}

__device__ uint64_t g_cells[kSamples];

template <class T, class Update>
__device__ T after(uint64_t* cell, uint64_t before, Update update) {
  *cell = before;
  update(reinterpret_cast<T*>(cell));
  return *reinterpret_cast<volatile T*>(cell);
}
#define ATOMIC(T, before, call) \
  sink.exact(#T " " #call, after<T>(cell, before, [&](auto* p) { (void)(call); }))

template <bool Shared>
__device__ void atomics(Sink& sink, const Operands& in) {
  using Long = unsigned long long;
  __shared__ uint64_t cells[128];
  uint64_t* cell = Shared ? &cells[threadIdx.x] : &g_cells[blockIdx.x * 128 + threadIdx.x];
  const unsigned b = in.r[1];
  ATOMIC(unsigned, in.r[0], atomicSub(p, b));
  ATOMIC(unsigned, in.r[0], atomicInc(p, b));
  ATOMIC(unsigned, in.r[0], atomicDec(p, b));
  ATOMIC(unsigned, in.r[0], atomicMax(p, b));
  ATOMIC(int, in.r[0], atomicMin(p, static_cast<int>(b)));
  ATOMIC(unsigned, in.r[0], atomicXor(p, atomicAnd(p, b)));
  ATOMIC(unsigned, in.r[0], atomicOr(p, atomicExch(p, b)));
  ATOMIC(unsigned, in.r[0], atomicCAS(p, b, in.r[2]));
  ATOMIC(Long, in.l[0], atomicAdd(p, Long{in.l[1]}));
  ATOMIC(Long, in.l[0], atomicCAS(p, Long{in.l[1]}, Long{in.l[2]}));
  ATOMIC(float, in.r[0], atomicAdd(p, __uint_as_float(b)));
  ATOMIC(double, in.l[0] >> 2U, atomicAdd(p, __longlong_as_double(in.l[1] >> 2U)));
  ATOMIC(unsigned, in.h[0], atomicAdd(reinterpret_cast<__half*>(p), __ushort_as_half(in.h[1])));
}

__device__ void copies(Sink& sink, const Operands& in) {
  __shared__ alignas(16) uint64_t tiles[3][128];
  using Barrier = cuda::barrier<cuda::thread_scope_block>;
  __shared__ alignas(Barrier) char storage[sizeof(Barrier)];
  auto& barrier = *reinterpret_cast<Barrier*>(storage);
  const cg::thread_block block = cg::this_thread_block();
  uint64_t* own = &g_cells[size_t{blockIdx.x} * 128];
  const unsigned other = 127 - threadIdx.x;
  own[threadIdx.x] = in.l[0];
  if (threadIdx.x == 0) init(&barrier, 128);
  block.sync();

  __pipeline_memcpy_async(&tiles[0][threadIdx.x], &own[other], 8, threadIdx.x % 2 * 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  EXACT(tiles[0][threadIdx.x]);

  cg::memcpy_async(block, tiles[1], own, sizeof tiles[1]);
  cg::wait(block);
  EXACT(tiles[1][other]);

  cuda::memcpy_async(block, tiles[2], own, sizeof tiles[2], barrier);
  barrier.arrive_and_wait();
  EXACT(tiles[2][other]);
}

int main(int argc, char** /*argv*/) {
  record<warps>(Values::Integers, argc);
  record<groups>(Values::Integers, argc);
  record<atomics<false>>(Values::Floats, argc);
  record<atomics<true>>(Values::Floats, argc);
  record<copies>(Values::Integers, argc);
}
