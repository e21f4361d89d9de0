// The reference: an assembly line, with one stream per stage instead of one per frame. The whole
// video fits on the device, so an upload never waits for a free buffer, and the uploads run back to
// back. Events tell each stage when the stage before it has finished with a frame.
#include "blur.cuh"
#include "problem.hpp"

static cudaStream_t uploads, kernels, downloads;
static cudaEvent_t finished;
static uint8_t* sharp;  // the whole video, on the device
static uint8_t* blurred;

// What is queued in `later` from now on waits for what is in `earlier` now. The host does not wait.
// A wait refers to the event's latest recording, so the event may be recorded again straight away.
static void hand_over(cudaStream_t earlier, cudaStream_t later) {
  CUDA_CHECK(cudaEventRecord(finished, earlier));
  CUDA_CHECK(cudaStreamWaitEvent(later, finished));
}

void prepare(Video in, Video out) {
  CUDA_CHECK(cudaHostRegister(in.pixels, in.bytes(), cudaHostRegisterDefault));
  CUDA_CHECK(cudaHostRegister(out.pixels, out.bytes(), cudaHostRegisterDefault));
  if (finished == nullptr) {
    // An event that keeps no time is cheaper to record and to wait for.
    CUDA_CHECK(cudaEventCreateWithFlags(&finished, cudaEventDisableTiming));
    for (cudaStream_t* stream : {&uploads, &kernels, &downloads})
      CUDA_CHECK(cudaStreamCreate(stream));
  }
  for (uint8_t** buffer : {&sharp, &blurred}) {
    CUDA_CHECK(cudaFree(*buffer));  // the last video's; a null pointer is allowed
    CUDA_CHECK(cudaMalloc(buffer, in.bytes()));
  }
}

void launch(Video in, Video out) {
  const size_t bytes = in.frame_bytes();
  const dim3 grid = blur_grid(in.width, in.height);
  for (int i = 0; i < in.frames; ++i) {
    uint8_t* sharp_frame = sharp + i * bytes;
    uint8_t* blurred_frame = blurred + i * bytes;
    CUDA_CHECK(cudaMemcpyAsync(sharp_frame, in.frame(i), bytes, cudaMemcpyHostToDevice, uploads));
    hand_over(uploads, kernels);
    blur<<<grid, kBlurColumns, 0, kernels>>>(sharp_frame, blurred_frame, in.width, in.height);
    hand_over(kernels, downloads);
    CUDA_CHECK(
        cudaMemcpyAsync(out.frame(i), blurred_frame, bytes, cudaMemcpyDeviceToHost, downloads));
  }
}
