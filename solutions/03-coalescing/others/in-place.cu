// After a plain copy, each block loads whole lines into shared memory and filters them in place.
#include "problem.hpp"

constexpr int kLines = 4;
__constant__ float c_weight[kTaps];

// The strides are in floats. They lead to the next element of a line, to the next line, and to the
// lines of the next block along y.
__global__ void blur_lines(float* data, int length, int lines, size_t along, size_t across,
                           size_t outer) {
  extern __shared__ float staged[];
  const int line = blockIdx.x * kLines + threadIdx.x;
  float* own = staged + threadIdx.x * length;
  float* start = data + line * across + blockIdx.y * outer;
  for (int n = threadIdx.y; n < length && line < lines; n += blockDim.y) own[n] = start[n * along];
  __syncthreads();
  for (int n = threadIdx.y; n < length && line < lines; n += blockDim.y) {
    int source = (n + kRadius * (length - 1)) % length;
    float sum = 0;
    for (const float weight : c_weight) {
      sum += weight * own[source];
      if (++source == length) source = 0;
    }
    start[n * along] = sum;
  }
}

void prepare(const Taps& taps, int /*width*/, int /*height*/, int /*depth*/) {
  CUDA_CHECK(cudaMemcpyToSymbol(c_weight, taps.weight, sizeof taps.weight));
}

void launch(Volume<const float> in, Volume<float> /*scratch*/, Volume<float> out) {
  CUDA_CHECK(cudaMemcpy2D(out.data, out.pitch, in.data, in.pitch, in.width * sizeof(float),
                          in.height * in.depth, cudaMemcpyDeviceToDevice));
  const size_t row = out.pitch / sizeof(float);
  const size_t slice = row * out.height;
  const auto run = [&](int length, int lines, int outers, size_t along, size_t across,
                       size_t outer) {
    blur_lines<<<dim3(ceil_div(lines, kLines), outers), dim3(kLines, 32),
                 kLines * length * sizeof(float)>>>(out.data, length, lines, along, across, outer);
  };
  run(out.width, out.height, out.depth, 1, row, slice);
  run(out.height, out.width, out.depth, row, 1, slice);
  run(out.depth, out.width, out.height, slice, 1, row);
}
