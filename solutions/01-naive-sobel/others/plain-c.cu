// This uses raw pointers and a grid-stride loop over a single index, and passes the mask as an
// argument.
#include "problem.hpp"

static Mask g_mask;

__global__ void filter(const unsigned char* src, size_t src_pitch, unsigned char* dst,
                       size_t dst_pitch, int w, int h, Mask mask) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < w * h; i += gridDim.x * blockDim.x) {
    const int col = i % w;
    const int row = i / w;
    int total = 0;
    for (int r = max(row - 1, 0); r <= min(row + 1, h - 1); r++)
      for (int c = max(col - 1, 0); c <= min(col + 1, w - 1); c++)
        total += mask.weight[r - row + 1][c - col + 1] * src[r * src_pitch + c];
    if (total < 0) total = -total;
    dst[row * dst_pitch + col] = total > 255 ? 255 : total;
  }
}

void prepare(const Mask& mask, int /*width*/, int /*height*/) { g_mask = mask; }

void launch(Image<const uint8_t> in, Image<uint8_t> out) {
  int multiprocessors = 0;
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  filter<<<multiprocessors * 2, 192>>>(in.data, in.pitch, out.data, out.pitch, in.width, in.height,
                                       g_mask);
  cudaDeviceSynchronize();
}
