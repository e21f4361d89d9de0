// The tile holds floats, in dynamic shared memory. The threads at the edge of a block only load.
#include <cooperative_groups.h>

#include "problem.hpp"

__device__ float d_weights[9];

__global__ void filter(Image<const uint8_t> in, Image<uint8_t> out) {
  extern __shared__ float patch[];
  const cooperative_groups::thread_block block = cooperative_groups::this_thread_block();
  const int across = blockDim.x;
  const int x = blockIdx.x * (blockDim.x - 2) + threadIdx.x - 1;
  const int y = blockIdx.y * (blockDim.y - 2) + threadIdx.y - 1;
  const int own = block.thread_rank();
  patch[own] = in.contains(x, y) ? in.at(x, y) : 0;
  block.sync();
  const bool rim = threadIdx.x % (blockDim.x - 1) == 0 || threadIdx.y % (blockDim.y - 1) == 0;
  if (rim || !out.contains(x, y)) return;
  float sum = 0;
  for (int k = 0; k < 9; ++k)
    sum = fmaf(d_weights[k], patch[own + (k / 3 - 1) * across + k % 3 - 1], sum);
  out.at(x, y) = static_cast<uint8_t>(fminf(fabsf(sum), 255));
}

void prepare(const Mask& mask, int /*width*/, int /*height*/) {
  float weights[9];
  for (int j = 0; j < 3; ++j)
    for (int i = 0; i < 3; ++i) weights[3 * j + i] = mask.weight[j][i];
  CUDA_CHECK(cudaMemcpyToSymbol(d_weights, weights, sizeof weights));
}

void launch(Image<const uint8_t> in, Image<uint8_t> out) {
  filter<<<dim3(ceil_div(in.width, 22), ceil_div(in.height, 11)), dim3(24, 13),
           24 * 13 * sizeof(float)>>>(in, out);
}
