// This copies the image and adds a border of zeros, so the filter needs no guards. The copy's
// pixels are signed, so that CUDA's own __dp4a can be used.
#include "problem.hpp"

struct Packed {
  int word[kMaxSide][3];
  int bias;
  int shift;
};
__constant__ Packed c_packed;
static Image<uint8_t> g_padded;

template <int Radius>
__global__ void convolve(Image<const uint8_t> padded, Image<uint8_t> out) {
  const int x = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (!out.contains(x, y)) return;
  int sum[4] = {c_packed.bias, c_packed.bias, c_packed.bias, c_packed.bias};
#pragma unroll
  for (int j = 0; j <= 2 * Radius; ++j) {
    const auto* words = reinterpret_cast<const unsigned*>(padded.row(y + j) + x);
    for (int k = 0; k <= Radius / 2; ++k) {
      for (int p = 0; p < 4; ++p) {
        const unsigned pixels =
            __byte_perm(words[k], words[k + 1], 0x3210 + 0x1111 * p) ^ 0x80808080;
        sum[p] = __dp4a(static_cast<int>(pixels), c_packed.word[j][k], sum[p]);
      }
    }
  }
  for (int p = 0; p < 4 && x + p < out.width; ++p)
    out.at(x + p, y) = min(abs(sum[p]) >> c_packed.shift, 255);
}

void prepare(const Mask& mask, int width, int height) {
  Packed packed{{}, 0, mask.shift};
  for (int j = 0; j < kMaxSide; ++j) {
    memcpy(packed.word[j], mask.weight[j], kMaxSide);
    for (const int8_t weight : mask.weight[j]) packed.bias += 128 * weight;
  }
  CUDA_CHECK(cudaMemcpyToSymbol(c_packed, &packed, sizeof packed));
  CUDA_CHECK(cudaFree(g_padded.data));
  size_t pitch = 0;
  g_padded = {nullptr, width + 16, height + 2 * kMaxRadius, 0};
  CUDA_CHECK(cudaMallocPitch(&g_padded.data, &pitch, g_padded.width, g_padded.height));
  g_padded.pitch = static_cast<int>(pitch);
  CUDA_CHECK(cudaMemset(g_padded.data, 0, pitch * g_padded.height));
}

void launch(Image<const uint8_t> in, Image<uint8_t> out, int radius) {
  CUDA_CHECK(cudaMemcpy2DAsync(&g_padded.at(radius, radius), g_padded.pitch, in.data, in.pitch,
                               in.width, in.height, cudaMemcpyDeviceToDevice));
  void (*const kernels[])(Image<const uint8_t>, Image<uint8_t>) = {convolve<1>, convolve<2>,
                                                                   convolve<3>, convolve<4>};
  kernels[radius - 1]<<<dim3(ceil_div(in.width, 128), ceil_div(in.height, 4)), dim3(32, 4)>>>(
      g_padded, out);
}
