// Captures all the copies and kernels in a graph once, and launches that graph each time.
#include "blur.cuh"
#include "problem.hpp"

constexpr int kStreams = 3;

static cudaGraphExec_t runnable;
static uint8_t* buffers;  // two frames per stream

static void queue_frames(Video in, Video out, const cudaStream_t* streams) {
  const size_t bytes = in.frame_bytes();
  for (int i = 0; i < in.frames; ++i) {
    cudaStream_t stream = streams[i % kStreams];
    uint8_t* sharp = buffers + 2 * bytes * (i % kStreams);
    CUDA_CHECK(cudaMemcpyAsync(sharp, in.frame(i), bytes, cudaMemcpyHostToDevice, stream));
    blur<<<blur_grid(in.width, in.height), kBlurColumns, 0, stream>>>(sharp, sharp + bytes,
                                                                      in.width, in.height);
    CUDA_CHECK(cudaMemcpyAsync(out.frame(i), sharp + bytes, bytes, cudaMemcpyDeviceToHost, stream));
  }
}

void prepare(Video in, Video out) {
  for (const Video& video : {in, out}) CUDA_CHECK(cudaHostRegister(video.pixels, video.bytes(), 0));
  if (runnable != nullptr) CUDA_CHECK(cudaGraphExecDestroy(runnable));
  CUDA_CHECK(cudaFree(buffers));
  CUDA_CHECK(cudaMalloc(&buffers, 2 * in.frame_bytes() * kStreams));
  cudaStream_t streams[kStreams];
  for (cudaStream_t& stream : streams) CUDA_CHECK(cudaStreamCreate(&stream));
  cudaEvent_t event = nullptr;
  CUDA_CHECK(cudaEventCreate(&event));

  CUDA_CHECK(cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal));
  CUDA_CHECK(cudaEventRecord(event, streams[0]));
  for (int i = 1; i < kStreams; ++i) CUDA_CHECK(cudaStreamWaitEvent(streams[i], event));
  queue_frames(in, out, streams);
  for (int i = 1; i < kStreams; ++i) {
    CUDA_CHECK(cudaEventRecord(event, streams[i]));
    CUDA_CHECK(cudaStreamWaitEvent(streams[0], event));
  }
  cudaGraph_t graph = nullptr;
  CUDA_CHECK(cudaStreamEndCapture(streams[0], &graph));
  CUDA_CHECK(cudaGraphInstantiate(&runnable, graph));

  CUDA_CHECK(cudaGraphDestroy(graph));
  CUDA_CHECK(cudaEventDestroy(event));
  for (cudaStream_t stream : streams) CUDA_CHECK(cudaStreamDestroy(stream));
}

void launch(Video /*in*/, Video /*out*/) { CUDA_CHECK(cudaGraphLaunch(runnable, nullptr)); }
