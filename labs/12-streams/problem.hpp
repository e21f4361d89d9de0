// Lab 12: blur every frame of a video, from host memory to host memory.
//
// A video has from 1 to 100 frames, of 1x1 to 2048x2048 pixels. The kernel is in blur.cuh.
// Your job is the host code, which copies the frames to the GPU and back. A kernel that reads the
// host's memory directly can be correct, but does not complete the lab.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cuda_check.hpp"

// One byte per pixel, in ordinary host memory. Rows and frames follow one another with no padding.
struct Video {
  uint8_t* pixels;
  int width;
  int height;
  int frames;

  size_t frame_bytes() const { return static_cast<size_t>(width) * height; }
  size_t bytes() const { return frames * frame_bytes(); }
  uint8_t* frame(int index) const { return pixels + index * frame_bytes(); }
};

// Not timed. Called once for each pair of videos, before the pixels are filled in. Both have the
// same size, and their memory stays allocated until the program ends.
void prepare(Video in, Video out);

// Timed, and called many times with the videos that `prepare` last saw, but with new pixels. Do not
// change `in`. You need not wait for your work: the checker calls cudaDeviceSynchronize afterwards.
void launch(Video in, Video out);
