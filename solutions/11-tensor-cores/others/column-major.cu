// This computes the transpose of `c` from the transposes of `b` and `a`, using column-major
// fragments.
#include <mma.h>

#include "problem.hpp"

using namespace nvcuda::wmma;

__global__ void multiply(Image<const half> a, Image<const half> b, Image<float> c) {
  const int x = 16 * blockIdx.x;
  const int y = 16 * blockIdx.y;
  fragment<matrix_a, 16, 16, 16, half, col_major> left;
  fragment<matrix_b, 16, 16, 16, half, col_major> right;
  fragment<accumulator, 16, 16, 16, float> sums;
  for (float& sum : sums.x) sum = 0;
  for (int k = a.width - 16; k >= 0; k -= 16) {
    load_matrix_sync(left, b.row(k) + x, b.pitch / 2);
    load_matrix_sync(right, a.row(y) + k, a.pitch / 2);
    mma_sync(sums, left, right, sums);
  }
  store_matrix_sync(c.row(y) + x, sums, c.pitch / 4, mem_col_major);
}

void prepare(int /*m*/, int /*n*/, int /*k*/) {}

void launch(Image<const half> a, Image<const half> b, Image<float> c) {
  multiply<<<dim3(c.width / 16, c.height / 16), 32>>>(a, b, c);
}
