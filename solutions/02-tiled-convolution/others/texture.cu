// The image is copied to a CUDA array, whose texture returns zeros outside the image.
#include "problem.hpp"

__constant__ Mask c_mask;
static cudaArray_t g_array;
static cudaTextureObject_t g_texture;

__global__ void convolve(cudaTextureObject_t image, Image<uint8_t> out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int r = c_mask.radius;
  int sum = 0;
  for (int dy = -r; dy <= r; ++dy)
    for (int dx = -r; dx <= r; ++dx)
      sum += c_mask.weight[dy + r][dx + r] * tex2D<uint8_t>(image, x + dx + 0.5F, y + dy + 0.5F);
  if (out.contains(x, y)) out.at(x, y) = min(abs(sum) / (1 << c_mask.shift), 255);
}

void prepare(const Mask& mask, int width, int height) {
  if (g_array != nullptr) {
    CUDA_CHECK(cudaDestroyTextureObject(g_texture));
    CUDA_CHECK(cudaFreeArray(g_array));
  }
  const cudaChannelFormatDesc bytes = cudaCreateChannelDesc<uint8_t>();
  CUDA_CHECK(cudaMallocArray(&g_array, &bytes, width, height));
  cudaResourceDesc what{};
  what.resType = cudaResourceTypeArray;
  what.res.array.array = g_array;
  cudaTextureDesc how{};
  how.addressMode[0] = how.addressMode[1] = cudaAddressModeBorder;
  CUDA_CHECK(cudaCreateTextureObject(&g_texture, &what, &how, nullptr));
  CUDA_CHECK(cudaMemcpyToSymbol(c_mask, &mask, sizeof mask));
}

void launch(Image<const uint8_t> in, Image<uint8_t> out, int /*radius*/) {
  CUDA_CHECK(cudaMemcpy2DToArrayAsync(g_array, 0, 0, in.data, in.pitch, in.width, in.height,
                                      cudaMemcpyDeviceToDevice));
  convolve<<<dim3(ceil_div(in.width, 8), ceil_div(in.height, 8)), dim3(8, 8)>>>(g_texture, out);
}
