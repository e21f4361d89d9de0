// This experiment times the forum's two kernels as they were posted, when nothing uses the values
// that they fetch, and again with that bug fixed.
#include <cmath>

#include "experiment.cuh"

struct FromTexture {
  cudaTextureObject_t texture;
  __device__ uchar4 operator()(int x, int y) const { return tex2D<uchar4>(texture, x, y); }
};

struct FromGlobal {
  const uchar3* pixels;
  int side;
  __device__ uchar3 operator()(int x, int y) const {
    return pixels[min(max(y, 0), side - 1) * side + min(max(x, 0), side - 1)];
  }
};

template <bool Used, class Read>
__global__ void remap(Read read, const float* map_x, const float* map_y, uchar3* out, int side) {
  const int n = (blockIdx.y * 16 + threadIdx.y) * side + blockIdx.x * 16 + threadIdx.x;
  const int u = __float2int_rd(map_x[n]);
  const int v = __float2int_rd(map_y[n]);
  const float a = map_x[n] - u;
  const float b = map_y[n] - v;
  float3 sum{};
  for (int corner = 0; corner < 4; ++corner) {
    const auto pixel = read(u + corner % 2, v + corner / 2);
    const float weight = (corner % 2 == 0 ? 1 - a : a) * (corner < 2 ? 1 - b : b);
    sum = {sum.x + weight * pixel.x, sum.y + weight * pixel.y, sum.z + weight * pixel.z};
  }
  out[n] = Used ? make_uchar3(sum.x, sum.y, sum.z) : make_uchar3(u, v, 0);
}

int main() {
  const int side = simulated() ? 768 : 4096;
  const size_t count = size_t{1} * side * side;
  const auto colours = [&] {
    return device_array(count,
                        [](size_t i) { return uchar3{noise(i), noise(i + 1), noise(i + 2)}; });
  };
  const FromGlobal global{colours(), side};
  const FromTexture texture{texture_over(
      device_array(count, [](size_t i) { return uchar4{noise(i), noise(i + 1), noise(i + 2)}; }),
      side, cudaAddressModeClamp)};
  uchar3* out = colours();
  const dim3 grid(side / 16, side / 16);
  const dim3 block(16, 16);

  std::printf("%d×%d, µs\tglobal, values unused\ttexture, values unused\tglobal\ttexture", side,
              side);
  for (const int degrees : {1, 80}) {
    const auto map = [&](double angle) {
      return device_array(
          count, [&, cos = std::cos(angle), sin = std::sin(angle)](size_t n) -> float {
            const size_t row = n / side;
            return side / 2.0 + cos * (n % side - side / 2.0) - sin * (row - side / 2.0);
          });
    };
    const float* map_x = map(degrees * M_PI / 180);
    const float* map_y = map((degrees - 90) * M_PI / 180);
    std::printf("\nrotation by %d°", degrees);
    print_time([&] { remap<false><<<grid, block>>>(global, map_x, map_y, out, side); });
    print_time([&] { remap<false><<<grid, block>>>(texture, map_x, map_y, out, side); });
    print_time([&] { remap<true><<<grid, block>>>(global, map_x, map_y, out, side); });
    print_time([&] { remap<true><<<grid, block>>>(texture, map_x, map_y, out, side); });
  }
  std::puts("");
}
