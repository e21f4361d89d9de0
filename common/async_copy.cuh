// Copies from global to shared memory that a thread starts, and waits for later. They do not pass
// through registers. A card before compute capability 8.0 lacks them, and copies at once instead.
#pragma once

// Starts to copy 16 bytes, or to store 16 zeros if `is_wanted` is false. Both addresses must be
// multiples of 16, and `from` must be valid either way.
__device__ inline void start_copy(void* to, const void* from, bool is_wanted = true) {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
               :
               : "r"(static_cast<unsigned>(__cvta_generic_to_shared(to))), "l"(from),
                 "r"(is_wanted ? 16 : 0)
               : "memory");
#else
  *static_cast<uint4*>(to) = is_wanted ? *static_cast<const uint4*>(from) : uint4{};
#endif
}

// The copies that this thread has started since the last call become one batch.
__device__ inline void end_batch_of_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;" : : : "memory");
#endif
}

// Waits for all of this thread's batches but the `Newest`. Other threads' copies need a barrier
// too.
template <int Newest>
__device__ void wait_for_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group %0;" : : "n"(Newest) : "memory");
#endif
}
