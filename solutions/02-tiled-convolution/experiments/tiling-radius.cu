// This experiment finds the radius at which the forum's tiled kernel becomes faster than no tile.
#include "../../../labs/02-tiled-convolution/starter.cu"  // NOLINT(bugprone-suspicious-include)
#include "experiment.cuh"

template <int Radius>
__global__ void without_tile(Image<const uint8_t> in, Image<uint8_t> out) {
  const int x = blockIdx.x * kBlock + threadIdx.x;
  const int y = blockIdx.y * kBlock + threadIdx.y;
  int sum = 0;
  for (int j = 0; j <= 2 * Radius; ++j) {
    for (int i = 0; i <= 2 * Radius; ++i) {
      if (in.contains(x + i - Radius, y + j - Radius))
        sum += c_mask.weight[j][i] * in.at(x + i - Radius, y + j - Radius);
    }
  }
  out.at(x, y) = min(abs(sum) >> c_mask.shift, 255);
}

template <int Radius>
void compare(Image<const uint8_t> in, Image<uint8_t> out) {
  std::printf("\n%d×%d", 2 * Radius + 1, 2 * Radius + 1);
  print_time([&] {
    without_tile<Radius>
        <<<dim3(in.width / kBlock, in.height / kBlock), dim3(kBlock, kBlock)>>>(in, out);
  });
  print_time([&] { launch(in, out, Radius); });
}

int main() {
  const int side = simulated() ? 1024 : 8192;
  const Image<const uint8_t> in{device_array(size_t{1} * side * side, noise), side, side, side};
  const Image<uint8_t> out{device_array(size_t{1} * side * side, noise), side, side, side};
  Mask mask{kMaxRadius, 9, {}};
  for (int n = 0; n < kMaxSide * kMaxSide; ++n)
    mask.weight[n / kMaxSide][n % kMaxSide] = static_cast<int8_t>(noise(n));
  prepare(mask, side, side);

  std::printf("%d×%d, µs\tno tile\t16×16 tile", side, side);
  compare<1>(in, out);
  compare<2>(in, out);
  compare<3>(in, out);
  compare<4>(in, out);
  std::puts("");
}
