// Step 1: both videos are pinned, so the GPU reads and writes them directly. The copies are several
// times faster, but they still do not overlap, since cudaFree waits for the device.
#include "blur.cuh"
#include "problem.hpp"

constexpr int kStreams = 4;

static cudaStream_t streams[kStreams];

void prepare(Video in, Video out) {
  CUDA_CHECK(cudaHostRegister(in.pixels, in.bytes(), cudaHostRegisterDefault));
  CUDA_CHECK(cudaHostRegister(out.pixels, out.bytes(), cudaHostRegisterDefault));
  for (cudaStream_t& stream : streams) {
    if (stream == nullptr) CUDA_CHECK(cudaStreamCreate(&stream));
  }
}

void launch(Video in, Video out) {
  const size_t bytes = in.frame_bytes();
  const dim3 grid = blur_grid(in.width, in.height);
  for (int i = 0; i < in.frames; ++i) {
    cudaStream_t stream = streams[i % kStreams];
    uint8_t* sharp = nullptr;
    uint8_t* blurred = nullptr;
    CUDA_CHECK(cudaMalloc(&sharp, bytes));
    CUDA_CHECK(cudaMalloc(&blurred, bytes));

    CUDA_CHECK(cudaMemcpyAsync(sharp, in.frame(i), bytes, cudaMemcpyHostToDevice, stream));
    blur<<<grid, kBlurColumns, 0, stream>>>(sharp, blurred, in.width, in.height);
    CUDA_CHECK(cudaMemcpyAsync(out.frame(i), blurred, bytes, cudaMemcpyDeviceToHost, stream));

    CUDA_CHECK(cudaFree(sharp));
    CUDA_CHECK(cudaFree(blurred));
  }
}
