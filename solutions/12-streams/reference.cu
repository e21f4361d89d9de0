// The reference: an assembly line, with streams for each stage instead of for each frame. The whole
// video fits on the device, so an upload never waits for a buffer, and the uploads run back to
// back. Events tell each stage when the stage before it has finished with a batch of frames.
#include <algorithm>

#include "blur.cuh"
#include "problem.hpp"

// Each copy has a fixed cost, which favors large batches. But nothing overlaps the first upload or
// the last download, which favors small ones.
constexpr int kFramesPerBatch = 1;
// Batches take turns on the lines, so that a copy is always waiting when the one before it ends.
constexpr int kLines = 1;

struct Line {
  cudaStream_t uploads, kernels, downloads;
  cudaEvent_t uploaded, blurred;
};
static Line lines[kLines];
static uint8_t* sharp;  // the whole video, on the device
static uint8_t* blurred;

static void create(Line& line) {
  for (cudaStream_t* stream : {&line.uploads, &line.kernels, &line.downloads})
    CUDA_CHECK(cudaStreamCreate(stream));
  // An event that keeps no time is cheaper to record and to wait for.
  for (cudaEvent_t* event : {&line.uploaded, &line.blurred})
    CUDA_CHECK(cudaEventCreateWithFlags(event, cudaEventDisableTiming));
}

// What is queued in `later` from now on waits for what is in `earlier` now. The host does not wait.
// A wait refers to the event's latest recording, so the event may be recorded again straight away.
static void hand_over(cudaStream_t earlier, cudaEvent_t event, cudaStream_t later) {
  CUDA_CHECK(cudaEventRecord(event, earlier));
  CUDA_CHECK(cudaStreamWaitEvent(later, event));
}

void prepare(Video in, Video out) {
  CUDA_CHECK(cudaHostRegister(in.pixels, in.bytes(), cudaHostRegisterDefault));
  CUDA_CHECK(cudaHostRegister(out.pixels, out.bytes(), cudaHostRegisterDefault));
  for (Line& line : lines) {
    if (line.uploads == nullptr) create(line);
  }
  for (uint8_t** buffer : {&sharp, &blurred}) {
    CUDA_CHECK(cudaFree(*buffer));  // the last video's; a null pointer is allowed
    CUDA_CHECK(cudaMalloc(buffer, in.bytes()));
  }
}

void launch(Video in, Video out) {
  for (int first = 0; first < in.frames; first += kFramesPerBatch) {
    const Line& line = lines[first / kFramesPerBatch % kLines];
    const int frames = std::min(kFramesPerBatch, in.frames - first);
    const size_t offset = first * in.frame_bytes();
    const size_t bytes = frames * in.frame_bytes();
    const dim3 grid = blur_grid(in.width, in.height, frames);

    CUDA_CHECK(cudaMemcpyAsync(sharp + offset, in.frame(first), bytes, cudaMemcpyHostToDevice,
                               line.uploads));
    hand_over(line.uploads, line.uploaded, line.kernels);
    blur<<<grid, kBlurColumns, 0, line.kernels>>>(sharp + offset, blurred + offset, in.width,
                                                  in.height);
    hand_over(line.kernels, line.blurred, line.downloads);
    CUDA_CHECK(cudaMemcpyAsync(out.frame(first), blurred + offset, bytes, cudaMemcpyDeviceToHost,
                               line.downloads));
  }
}
