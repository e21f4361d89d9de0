// This calls cuBLAS's GemmEx. cuBLAS stores matrices by columns, so it sees each of ours as its
// transpose. We therefore ask it for b * a.
#include <cublas_v2.h>

#include "problem.hpp"

static cublasHandle_t handle;

void prepare(int /*m*/, int /*n*/, int /*k*/) {
  if (handle == nullptr && cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS) std::abort();
}

void launch(Image<const half> a, Image<const half> b, Image<float> c) {
  const float one = 1;
  const float zero = 0;
  cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, c.width, c.height, a.width, &one, b.data,
               CUDA_R_16F, b.pitch / 2, a.data, CUDA_R_16F, a.pitch / 2, &zero, c.data, CUDA_R_32F,
               c.pitch / 4, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}
