// With --default-stream per-thread, CUDA's headers add a suffix to each call that may use stream 0.
#include "simulator/runtime/context.hpp"

extern "C" cudaError_t
__cudaLaunchKernel(  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)
    const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared,
    cudaStream_t stream);

namespace {

template <auto Function>
struct InOwnStream;

template <class... Parameters, cudaError_t (*Function)(Parameters...)>
struct InOwnStream<Function> {
  static cudaError_t call(Parameters... arguments) {
    const warplab::sim::PerThreadDefault mode;
    return Function(arguments...);
  }
};

}  // namespace

// An indirect function is the one way to give a template's instance a C name.
// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-reserved-identifier,readability-identifier-naming)
#define WARPLAB_SUFFIXED(name, suffix)                                                           \
  extern "C" {                                                                                   \
  [[gnu::used]] static decltype(&name) warplab_find_##name() { return InOwnStream<name>::call; } \
  [[gnu::ifunc("warplab_find_" #name)]] decltype(name) name##suffix;                             \
  }
#define WARPLAB_IN_STREAM(name) WARPLAB_SUFFIXED(name, _ptsz)
#define WARPLAB_BOTH_WAYS(name) WARPLAB_SUFFIXED(name, _ptds) WARPLAB_IN_STREAM(name##Async)

WARPLAB_BOTH_WAYS(cudaMemcpy)
WARPLAB_BOTH_WAYS(cudaMemcpy2D)
WARPLAB_BOTH_WAYS(cudaMemcpy3D)
WARPLAB_BOTH_WAYS(cudaMemcpyToSymbol)
WARPLAB_BOTH_WAYS(cudaMemcpyFromSymbol)
WARPLAB_BOTH_WAYS(cudaMemcpy2DToArray)
WARPLAB_BOTH_WAYS(cudaMemcpy2DFromArray)
WARPLAB_BOTH_WAYS(cudaMemset)
WARPLAB_BOTH_WAYS(cudaMemset2D)
WARPLAB_BOTH_WAYS(cudaMemset3D)
WARPLAB_IN_STREAM(__cudaLaunchKernel)
WARPLAB_IN_STREAM(cudaLaunchKernel)
WARPLAB_IN_STREAM(cudaLaunchKernelExC)
WARPLAB_IN_STREAM(cudaLaunchCooperativeKernel)
WARPLAB_IN_STREAM(cudaLaunchHostFunc)
WARPLAB_IN_STREAM(cudaMallocAsync)
WARPLAB_IN_STREAM(cudaMallocFromPoolAsync)
WARPLAB_IN_STREAM(cudaFreeAsync)
WARPLAB_IN_STREAM(cudaMemPrefetchAsync)
WARPLAB_IN_STREAM(cudaEventRecord)
WARPLAB_IN_STREAM(cudaEventRecordWithFlags)
WARPLAB_IN_STREAM(cudaGraphLaunch)
WARPLAB_IN_STREAM(cudaGraphUpload)
WARPLAB_IN_STREAM(cudaStreamAddCallback)
WARPLAB_IN_STREAM(cudaStreamAttachMemAsync)
WARPLAB_IN_STREAM(cudaStreamBeginCapture)
WARPLAB_IN_STREAM(cudaStreamEndCapture)
WARPLAB_IN_STREAM(cudaStreamGetFlags)
WARPLAB_IN_STREAM(cudaStreamGetPriority)
WARPLAB_IN_STREAM(cudaStreamIsCapturing)
WARPLAB_IN_STREAM(cudaStreamQuery)
WARPLAB_IN_STREAM(cudaStreamSynchronize)
WARPLAB_IN_STREAM(cudaStreamWaitEvent)
// NOLINTEND(bugprone-macro-parentheses,bugprone-reserved-identifier,readability-identifier-naming)
