#include "judge/execution/gpu.hpp"

#include "support/error.hpp"

namespace warplab {
namespace {

constexpr int kOldestCapability = 75;

GpuSearch search() {
  try {
    const Device device = Runner().device();
    if (device.capability >= kOldestCapability) return {device, ""};
    return {std::nullopt, fmt::format("the {} is older than compute capability 7.5", device.name)};
  } catch (const Error& error) {
    return {std::nullopt, error.what()};
  }
}

}  // namespace

const GpuSearch& find_gpu() {
  static const GpuSearch kFound = search();
  return kFound;
}

const Device& require_gpu(const char* purpose) {
  const GpuSearch& found = find_gpu();
  if (!found.device) throw Error("{} needs a GPU, and {}", purpose, found.why_not);
  return *found.device;
}

}  // namespace warplab
