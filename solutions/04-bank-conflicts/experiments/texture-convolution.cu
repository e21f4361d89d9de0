// This experiment times one pass of the filter through a texture, and compares that with the time
// that the fetches alone must take.
#include "experiment.cuh"

constexpr int kRadius = 8;

__global__ void blur(cudaTextureObject_t in, float* out, int side, int2 step) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int i = -kRadius; i <= kRadius; ++i)
    sum += 0.0588F * tex2D<float>(in, x + i * step.x, y + i * step.y);
  out[y * side + x] = sum;
}

int main() {
  const int side = simulated() ? 768 : 6144;
  const auto image = [&] {
    return device_array(size_t{1} * side * side, [](size_t i) -> float { return noise(i); });
  };
  const cudaTextureObject_t in = texture_over(image(), side, cudaAddressModeBorder);
  float* out = image();
  int multiprocessors = 0;
  int kilohertz = 0;
  CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  CUDA_CHECK(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, 0));

  std::printf("%d×%d\tµs", side, side);
  for (const int2 step : {int2{1, 0}, int2{0, 1}}) {
    std::printf("\n%s, through a texture", step.x == 1 ? "rows" : "columns");
    print_time([&] { blur<<<dim3(side / 32, side / 8), dim3(32, 8)>>>(in, out, side, step); });
  }
  const double fetches = (2.0 * kRadius + 1) * side * side;
  std::printf(
      "\nworked out: %.0f million fetches ÷ (%d multiprocessors × 4 a cycle × %d MHz)\t%.0f\n",
      fetches / 1e6, multiprocessors, kilohertz / 1000,
      fetches / (multiprocessors * 4.0 * kilohertz / 1000));
}
