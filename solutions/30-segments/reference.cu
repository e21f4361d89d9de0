#include <cuda_fp16.h>
static int segments, last;
__global__ void total(const unsigned* starts, const __half* values, float* sums, int segments) {
  const int i = blockIdx.x * 32 + threadIdx.x;
  if (i >= segments) return;
  float sum = 0;
  for (unsigned at = 0; at < starts[i + 1]; ++at) sum += float(values[at]);
  sums[i] = sum;
}
void prepare(const unsigned* starts, int rows) {
  segments = rows;
  cudaMemcpy(&last, starts + rows, 4, cudaMemcpyDefault);
}
void launch(const unsigned* starts, const __half* values, int, float* sums) {
  __half* in;
  float* out;
  cudaMalloc(&in, 2 * last);
  cudaMalloc(&out, 4 * segments);
  cudaMemcpy(in, values, 2 * last, cudaMemcpyDefault);
  total<<<(segments + 31) / 32, 32>>>(starts, in, out, segments);
  cudaMemcpy(sums, out, 4 * segments, cudaMemcpyDefault);
  cudaFree(in);
  cudaFree(out);
}