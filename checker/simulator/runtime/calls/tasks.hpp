// Makes tasks for both the ordinary calls and a graph's nodes. Each throws CallFailure if its
// arguments are wrong.
#pragma once

#include "simulator/runtime/context.hpp"

namespace warplab::sim {

struct LaunchRequest {
  const void* function;
  dim3 grid;
  dim3 block;
  void** arguments;
  size_t shared_bytes;
  bool cooperative = false;
};

Task kernel_task(Context& context, const LaunchRequest& request);
Task copy_task(Context& context, const cudaMemcpy3DParms& parameters);
Task copy_task(Context& context, void* to, const void* from, size_t size, cudaMemcpyKind kind);
Task fill_task(Context& context, const cudaMemsetParams& parameters);
Task host_function_task(std::function<void()> function);

}  // namespace warplab::sim
