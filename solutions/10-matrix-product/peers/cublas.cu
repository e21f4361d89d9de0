// This calls cuBLAS's Sgemm. cuBLAS stores matrices by columns, so it sees each of ours as its
// transpose. We therefore ask it for b * a.
#include <cublas_v2.h>

#include "problem.hpp"

static cublasHandle_t handle;

void prepare(int /*m*/, int /*n*/, int /*k*/) {
  if (handle == nullptr && cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS) std::abort();
}

void launch(Image<const float> a, Image<const float> b, Image<float> c) {
  const float one = 1;
  const float zero = 0;
  cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, c.width, c.height, a.width, &one, b.data,
              b.pitch / 4, a.data, a.pitch / 4, &zero, c.data, c.pitch / 4);
}
