// Keeps an allocation per frame, with cudaMallocAsync, which makes nobody wait.
#include "blur.cuh"
#include "problem.hpp"

constexpr int kStreams = 3;

static cudaStream_t streams[kStreams];
static Video pinned[2];

void prepare(Video in, Video out) {
  for (const Video& video : pinned) {
    if (video.pixels != nullptr) CUDA_CHECK(cudaHostUnregister(video.pixels));
  }
  pinned[0] = in;
  pinned[1] = out;
  for (const Video& video : pinned) CUDA_CHECK(cudaHostRegister(video.pixels, video.bytes(), 0));
  for (cudaStream_t& stream : streams) {
    if (stream == nullptr) CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  }
}

void launch(Video in, Video out) {
  const size_t bytes = in.frame_bytes();
  for (int i = 0; i < in.frames; ++i) {
    cudaStream_t stream = streams[i % kStreams];
    uint8_t* both = nullptr;
    CUDA_CHECK(cudaMallocAsync(&both, 2 * bytes, stream));
    CUDA_CHECK(cudaMemcpyAsync(both, in.frame(i), bytes, cudaMemcpyDefault, stream));
    blur<<<blur_grid(in.width, in.height), kBlurColumns, 0, stream>>>(both, both + bytes, in.width,
                                                                      in.height);
    CUDA_CHECK(cudaMemcpyAsync(out.frame(i), both + bytes, bytes, cudaMemcpyDefault, stream));
    CUDA_CHECK(cudaFreeAsync(both, stream));
  }
  for (cudaStream_t stream : streams) CUDA_CHECK(cudaStreamSynchronize(stream));
}
