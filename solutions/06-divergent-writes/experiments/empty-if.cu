// This experiment times the forum's two kernels in both thread orders, for several sizes and
// several shares of strong peaks.
#include "experiment.cuh"

constexpr int kParts = 64;

template <bool StoresInside, bool LanesAlongLimb>
__global__ void score_pairs(const float3* peaks, const int2* limbs, float* out, int count) {
  const int across = blockIdx.x * blockDim.x + threadIdx.x;
  const int limb = LanesAlongLimb ? across : blockIdx.z;
  const int a = blockIdx.y * blockDim.y + threadIdx.y;
  const int b = LanesAlongLimb ? blockIdx.z : across;
  float& result = out[(limb * count + a) * count + b];
  if (!StoresInside) result = -1;
  if (peaks[limbs[limb].x * count + a].z >= 0.05 && peaks[limbs[limb].y * count + b].z >= 0.05) {
    if (StoresInside) result = -1;
  }
}

void compare(int limb_count, int count, int strong_percent) {
  const float3* peaks = device_array(kParts * count, [&](size_t i) {
    return float3{0, 0, noise(i) * 100 < 256 * strong_percent ? 0.5F : 0.01F};
  });
  const int2* limbs = device_array(
      limb_count, [](size_t i) { return int2{noise(i) % kParts, noise(~i) % kParts}; });
  float* out = device_array(size_t{1} * limb_count * count * count, [](size_t) { return 0.0F; });
  const dim3 by_limb(limb_count / 32, count / 8, count);
  const dim3 by_b(count / 32, count / 8, limb_count);
  const dim3 block(32, 8);
  std::printf("\n%d×%d×%d, %d%% strong", limb_count, count, count, strong_percent);
  print_time([&] { score_pairs<false, true><<<by_limb, block>>>(peaks, limbs, out, count); });
  print_time([&] { score_pairs<true, true><<<by_limb, block>>>(peaks, limbs, out, count); });
  print_time([&] { score_pairs<false, false><<<by_b, block>>>(peaks, limbs, out, count); });
  print_time([&] { score_pairs<true, false><<<by_b, block>>>(peaks, limbs, out, count); });
  CUDA_CHECK(cudaFree(out));
}

int main() {
  std::printf(
      "µs\tempty if, lanes along the limb\tstore inside\tempty if, lanes along b\tstore inside");
  const int most_limbs = simulated() ? 64 : 2048;
  for (const int strong_percent : {50, 100}) {
    compare(32, 32, strong_percent);
    compare(32, 96, strong_percent);
    compare(most_limbs, 128, strong_percent);
  }
  std::puts("");
}
