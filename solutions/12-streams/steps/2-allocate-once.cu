// Step 2: each stream keeps its own pair of device buffers. Nothing in `launch` makes the host wait
// any more, so one frame is uploaded while another is blurred and a third is downloaded.
#include "blur.cuh"
#include "problem.hpp"

constexpr int kStreams = 4;

// A stream does its work in order, so its next frame can safely use the same buffers.
struct Worker {
  cudaStream_t stream;
  uint8_t* sharp;
  uint8_t* blurred;
};
static Worker workers[kStreams];

void prepare(Video in, Video out) {
  CUDA_CHECK(cudaHostRegister(in.pixels, in.bytes(), cudaHostRegisterDefault));
  CUDA_CHECK(cudaHostRegister(out.pixels, out.bytes(), cudaHostRegisterDefault));
  for (Worker& worker : workers) {
    if (worker.stream == nullptr) CUDA_CHECK(cudaStreamCreate(&worker.stream));
    for (uint8_t** buffer : {&worker.sharp, &worker.blurred}) {
      CUDA_CHECK(cudaFree(*buffer));  // the last video's; a null pointer is allowed
      CUDA_CHECK(cudaMalloc(buffer, in.frame_bytes()));
    }
  }
}

void launch(Video in, Video out) {
  const size_t bytes = in.frame_bytes();
  const dim3 grid = blur_grid(in.width, in.height);
  for (int i = 0; i < in.frames; ++i) {
    const auto [stream, sharp, blurred] = workers[i % kStreams];
    CUDA_CHECK(cudaMemcpyAsync(sharp, in.frame(i), bytes, cudaMemcpyHostToDevice, stream));
    blur<<<grid, kBlurColumns, 0, stream>>>(sharp, blurred, in.width, in.height);
    CUDA_CHECK(cudaMemcpyAsync(out.frame(i), blurred, bytes, cudaMemcpyDeviceToHost, stream));
  }
}
