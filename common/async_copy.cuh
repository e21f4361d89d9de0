// Asynchronous copies from global memory to shared memory. A thread starts a copy, does other work,
// and waits for the copy later. The data does not pass through registers. GPUs before compute
// capability 8.0 cannot do this, so on those each copy is finished before the call returns.
#pragma once

// Starts to copy 16 bytes. If `is_wanted` is false, it stores 16 bytes of zeros instead. Both
// addresses must be multiples of 16, and `from` must be a valid address even if it is not wanted.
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

// Groups the copies that this thread has started since the last call into one batch.
__device__ inline void end_batch_of_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;" : : : "memory");
#endif
}

// Waits until all of this thread's batches have arrived, except for the `Newest` most recent ones.
// So wait_for_copies<0>() waits for every batch. To use data that other threads copied, you also
// need a barrier after the wait.
template <int Newest>
__device__ void wait_for_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group %0;" : : "n"(Newest) : "memory");
#endif
}
