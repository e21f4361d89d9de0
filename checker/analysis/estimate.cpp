#include "analysis/estimate.hpp"

#include <algorithm>
#include <cmath>

#include "simulator/machine/occupancy.hpp"

namespace warplab {
namespace {

//MODEL

}  // namespace

const char* name_of(Limit limit) {
  constexpr std::array kNames{"dram", "l2", "l1", "issue", "texture", "atomics", "block-rate", "latency", "launch"};
  return kNames.at(static_cast<size_t>(limit));
}

const char* words_for(Limit limit) {
  constexpr std::array kWords{"the bandwidth of DRAM", "the rate of sectors through the L2 cache", "the rate of wavefronts through L1 and shared memory",
    "the rate at which instructions issue", "the rate of texture fetches", "atomics that take turns", "the rate at which blocks start", "latency, with too little in flight to hide it", "the cost of a launch"};
  return kWords.at(static_cast<size_t>(limit));
}

Limit Estimate::binding() const {
  return static_cast<Limit>(std::max_element(limit_us.begin(), limit_us.end()) - limit_us.begin());
}

Residency residency_of(const LaunchProfile& launch, const DeviceProfile& device) {
  const auto whole = [](double figure) { return static_cast<int>(figure); };
  const sim::Multiprocessor unit{whole(device.threads_per_multiprocessor), whole(device.blocks_per_multiprocessor), whole(device.registers_per_multiprocessor), whole(device.shared_bytes_per_multiprocessor), whole(device.reserved_shared_bytes)};
  const sim::Occupancy fit = sim::occupancy_of(unit, launch.threads_a_block(), launch.registers, launch.shared_bytes);
  const int blocks = std::max(fit.blocks, 1);
  return {blocks, 32 * blocks * launch.warps_a_block() / device.threads_per_multiprocessor, fit.limited_by};
}

//ONE
Estimate estimate(const LaunchProfile&, const DeviceProfile&) { return {1}; }
double floor_estimate_us(double, double, const DeviceProfile&) { return 1; }
//END

Estimate estimate(const Profiles& launches, const DeviceProfile& device) {
  Estimate sum;
  for (const LaunchProfile& launch : launches) {
    const Estimate one = estimate(launch, device);
    sum.time_us += one.time_us - (&launch == &launches.front() ? 0 : device.launch_us - device.next_launch_us);
    for (size_t i = 0; i < kLimits; ++i) sum.limit_us[i] += one.limit_us[i];
  }
  return sum;
}

}  // namespace warplab
