// All the launches of each kernel, taken together.
#pragma once

#include <vector>

#include "model/gpu/estimate.hpp"

namespace warplab {

struct KernelSummary {
  const LaunchProfile* slowest = nullptr;  // the launch that reports show for this kernel
  double launches = 0;
  double time_us = 0;  // of all its launches, estimated
};

// The kernel that takes the most time comes first. The summaries point into `launches`.
std::vector<KernelSummary> summarize_kernels(const Profiles& launches, const DeviceProfile& device);

}  // namespace warplab
