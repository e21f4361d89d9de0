// Lab 5: build a colour image by reading a source image at the positions that two maps give.
//
//   out(x, y) = source at (map_x(x, y), map_y(x, y)), interpolated between the four nearest pixels
//               and rounded to the nearest byte
//
// A whole-number coordinate is the centre of a source pixel. Beyond an edge of the source, the
// pixels of that edge repeat. The fourth byte of each source pixel is garbage. The maps and `out`
// have the same size, and the source has its own size. Every width and height is from 1 to 16384.
// The values in the maps are between -32768 and 32768.
//
// The texture unit interpolates with 8-bit weights, and the checker allows for the error that this
// can cause. That error is zero where the four pixels are equal, and about 2 (out of 255) where
// they differ most. The checker also allows for the rounding of a coordinate, whether or not it is
// normalized, which adds a few more in the very largest sources.
#pragma once

#include "cuda_check.hpp"
#include "image.hpp"

struct Source {
  cudaTextureObject_t texture;  // This reads `pixels` in the way that `prepare` described.
  Image<const uchar4> pixels;
};

// This is called once per size of source, before its pixels are filled in. It is not timed. Return
// a description of how the texture should be read, and the checker creates the texture.
cudaTextureDesc prepare(int width, int height);

// This is called many times, and is timed. Launch your kernels here, on the default stream.
void launch(Source source, Image<const float> map_x, Image<const float> map_y, Image<uchar3> out);
