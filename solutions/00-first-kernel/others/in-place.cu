// This copies y to the output, and then adds the rounded products in place, as BLAS's saxpy does.
#include "problem.hpp"

__global__ void add_products(float a, const float* x, float* out, int n) {
  const int i = (blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  if (i >= n) return;
  out[i] = __fadd_rn(out[i], __fmul_rn(a, x[i]));
}

void prepare(int /*n*/) {}

void launch(float a, const float* x, const float* y, float* out, int n) {
  CUDA_CHECK(cudaMemcpy(out, y, n * sizeof(float), cudaMemcpyDeviceToDevice));
  add_products<<<n / 256 + 1, dim3(32, 8)>>>(a, x, out, n);
}
