// This experiment times the Y pass with and without shared memory, with the lanes along each axis.
#include "../../../labs/03-coalescing/starter.cu"  // NOLINT(bugprone-suspicious-include)
#include "experiment.cuh"

template <Axis Lanes>
__global__ void blur_y_directly(Volume<const float> in, Volume<float> out) {
  const int x = Lanes == Axis::X ? threadIdx.x : blockIdx.x;
  const int y = Lanes == Axis::X ? blockIdx.x : threadIdx.x;
  float sum = 0;
  for (int i = 0; i < kTaps; ++i)
    sum += c_taps.weight[i] * in.at(x, (y + i - kRadius) & (kThreads - 1), blockIdx.y);
  out.at(x, y, blockIdx.y) = sum;
}

int main() {
  const int depth = simulated() ? 16 : 256;
  const auto volume = [&] {
    float* data = device_array(size_t{1} * kThreads * kThreads * depth,
                               [](size_t i) -> float { return noise(i); });
    return Volume<float>{data, kThreads, kThreads, depth, kThreads * sizeof(float)};
  };
  const Volume<const float> in = volume();
  const Volume<float> out = volume();
  const dim3 grid(kThreads, depth);
  Taps taps{};
  for (float& weight : taps.weight) weight = 1.0F / kTaps;
  prepare(taps, kThreads, kThreads, depth);

  std::printf("256×256×%d\tµs\nX pass, shared line, lanes along x", depth);
  print_time([&] { blur<Axis::X><<<grid, kThreads>>>(in, out, kThreads); });
  std::printf("\nY pass, shared line, lanes along y");
  print_time([&] { blur<Axis::Y><<<grid, kThreads>>>(in, out, kThreads); });
  std::printf("\nY pass, no shared memory, lanes along y");
  print_time([&] { blur_y_directly<Axis::Y><<<grid, kThreads>>>(in, out); });
  std::printf("\nY pass, no shared memory, lanes along x");
  print_time([&] { blur_y_directly<Axis::X><<<grid, kThreads>>>(in, out); });
  std::puts("");
}
