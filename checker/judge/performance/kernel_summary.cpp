#include "judge/performance/kernel_summary.hpp"

#include <algorithm>
#include <map>
#include <string>

namespace warplab {

std::vector<KernelSummary> summarize_kernels(const Profiles& launches,
                                             const DeviceProfile& device) {
  std::vector<KernelSummary> kernels;
  std::map<std::string, size_t> places;
  for (const LaunchProfile& launch : launches) {
    const size_t place = places.try_emplace(launch.kernel, kernels.size()).first->second;
    if (place == kernels.size()) kernels.push_back({&launch});
    KernelSummary& kernel = kernels[place];
    const double time_us = estimate(launch, device).time_us;
    // A launch that stands for several has no warp to draw, so a listed one is preferred.
    if (!launch.summed && time_us > estimate(*kernel.slowest, device).time_us)
      kernel.slowest = &launch;
    kernel.launches += launch.launches;
    // A launch that follows another starts sooner, as in the estimate of them all.
    const double later_launches = launch.launches - (&launch == &launches.front() ? 1 : 0);
    kernel.time_us +=
        launch.launches * time_us - later_launches * (device.launch_us - device.next_launch_us);
  }
  std::stable_sort(kernels.begin(), kernels.end(),
                   [](const auto& a, const auto& b) { return a.time_us > b.time_us; });
  return kernels;
}

}  // namespace warplab
