// Correct, and slow: the host copies the video through pinned buffers of its own. That is the very
// work that the driver does for pageable memory.
#include <cstring>

#include "blur.cuh"
#include "problem.hpp"

constexpr int kStreams = 2;

struct Worker {
  cudaStream_t stream;
  uint8_t* pinned;
  uint8_t* on_device;  // two frames
};
static Worker workers[kStreams];

void prepare(Video in, Video /*out*/) {
  for (Worker& worker : workers) {
    if (worker.stream == nullptr) CUDA_CHECK(cudaStreamCreate(&worker.stream));
    CUDA_CHECK(cudaFreeHost(worker.pinned));
    CUDA_CHECK(cudaFree(worker.on_device));
    CUDA_CHECK(cudaMallocHost(&worker.pinned, in.frame_bytes()));
    CUDA_CHECK(cudaMalloc(&worker.on_device, 2 * in.frame_bytes()));
  }
}

void launch(Video in, Video out) {
  const size_t bytes = in.frame_bytes();
  for (int i = 0; i < in.frames + kStreams; ++i) {
    const auto [stream, pinned, sharp] = workers[i % kStreams];
    CUDA_CHECK(cudaStreamSynchronize(stream));
    if (i >= kStreams) std::memcpy(out.frame(i - kStreams), pinned, bytes);
    if (i >= in.frames) continue;
    std::memcpy(pinned, in.frame(i), bytes);
    CUDA_CHECK(cudaMemcpyAsync(sharp, pinned, bytes, cudaMemcpyHostToDevice, stream));
    blur<<<blur_grid(in.width, in.height), kBlurColumns, 0, stream>>>(sharp, sharp + bytes,
                                                                      in.width, in.height);
    CUDA_CHECK(cudaMemcpyAsync(pinned, sharp + bytes, bytes, cudaMemcpyDeviceToHost, stream));
  }
}
