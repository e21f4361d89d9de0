#include "harness/gpu.hpp"

#include <unistd.h>

#include "build_config.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr int kOldestCapability = 75;

// With no driver at all, the runtime says that the driver is too old.
std::string clarify(const std::string& reason) {
  if (!contains(reason, "driver version is insufficient")) return reason;
  if (access("/proc/driver/nvidia", F_OK) != 0 && access("/dev/dxg", F_OK) != 0) {
    return "no NVIDIA driver is installed";
  }
  return fmt::format("the NVIDIA driver is too old for CUDA {}. Update it, or use an older toolkit",
                     config::kNvccVersion);
}

GpuSearch search() {
  try {
    const Device device = Child().device();
    if (device.capability >= kOldestCapability) return {device, ""};
    return {std::nullopt, fmt::format("the {} is older than compute capability 7.5", device.name)};
  } catch (const Error& error) {
    return {std::nullopt, clarify(error.what())};
  }
}

}  // namespace

const GpuSearch& find_gpu() {
  static const GpuSearch kFound = search();
  return kFound;
}

const Device& require_gpu(const std::string& purpose) {
  const GpuSearch& found = find_gpu();
  if (!found.device) throw Error("{} needs a GPU, and {}", purpose, found.why_not);
  return *found.device;
}

}  // namespace warplab
