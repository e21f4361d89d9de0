// This experiment compares the time of the copies to and from the host with the kernel's time.
#include "../../../labs/01-naive-sobel/starter.cu"  // NOLINT(bugprone-suspicious-include)
#include "experiment.cuh"

int main() {
  const int side = simulated() ? 1024 : 8192;
  const size_t bytes = size_t{1} * side * side;
  uint8_t* in = device_array(bytes, noise);
  uint8_t* out = device_array(bytes, noise);
  std::vector<uint8_t> ordinary(bytes);
  uint8_t* pinned = nullptr;
  CUDA_CHECK(cudaMallocHost(&pinned, bytes));
  prepare({{{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}}}, side, side);

  std::printf("%d×%d, µs\tcopy in\tthe starter's kernel\tcopy out", side, side);
  for (uint8_t* host : {ordinary.data(), pinned}) {
    std::printf("\n%s host memory", host == pinned ? "pinned" : "ordinary");
    print_time([&] { CUDA_CHECK(cudaMemcpy(in, host, bytes, cudaMemcpyHostToDevice)); });
    print_time([&] { launch({in, side, side, side}, {out, side, side, side}); });
    print_time([&] { CUDA_CHECK(cudaMemcpy(host, out, bytes, cudaMemcpyDeviceToHost)); });
  }
  std::puts("");
}
