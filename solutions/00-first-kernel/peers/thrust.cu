// This calls Thrust's transform, and tells it not to wait for the GPU.
#include <thrust/execution_policy.h>
#include <thrust/transform.h>

#include "problem.hpp"

struct ScaleAndAdd {
  float a;
  __host__ __device__ float operator()(float x, float y) const { return a * x + y; }
};

void prepare(int /*n*/) {}

void launch(float a, const float* x, const float* y, float* out, int n) {
  thrust::transform(thrust::cuda::par_nosync, x, x + n, y, out, ScaleAndAdd{a});
}
