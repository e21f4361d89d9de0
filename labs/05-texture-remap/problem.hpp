// Lab 5: resample a colour image at the places that two maps give.
//
//   out(x, y) = source at (map_x(x, y), map_y(x, y)), interpolated between the four nearest pixels
//               and rounded to the nearest byte
//
// Whole coordinates are the centres of source pixels. Beyond an edge, the edge's pixels repeat.
// The source's fourth byte is garbage. The maps and `out` share a size, and the source has its
// own; each is 1 to 16384 a side. Map values lie between -32768 and 32768.
//
// The tolerance is what the texture unit's 8-bit weights can cost: nothing where the four pixels
// agree, and about 2 levels where they differ most. It also allows for the rounding of a
// coordinate, normalized or not, which costs a few levels more in the very largest sources.
#pragma once

#include "cuda_check.hpp"
#include "image.hpp"

struct Source {
  cudaTextureObject_t texture;  // over `pixels`, as `prepare` described it
  Image<const uchar4> pixels;
};

// Not timed. Called once for each size of source, before its pixels are filled in. Say how the
// texture is to be read, and the checker creates it.
cudaTextureDesc prepare(int width, int height);

// Timed, and called many times. Launch your kernels here, on the default stream.
void launch(Source source, Image<const float> map_x, Image<const float> map_y, Image<uchar3> out);
