// The time of a launch, from its counters and a device's profile. docs/estimate.md has the model.
#pragma once

#include "model/gpu/device_profile.hpp"
#include "model/gpu/occupancy.hpp"
#include "model/gpu/profile.hpp"

namespace warplab {

enum class Limit : uint8_t {
  Dram,
  L2,
  L1,
  Issue,
  Texture,
  Atomics,
  BlockRate,
  Latency,
  Launch,
  Copies
};
constexpr size_t kLimits = 10;

// "dram", for JSON.
const char* name_of(Limit limit);

// From this many times the average's work on, a block or a warp counts as far busier than the rest.
constexpr double kUnequal = 2;

struct Residency {
  int blocks = 0;        // on one multiprocessor at once
  double occupancy = 0;  // the share of its warps that they fill
  Occupancy::Limit limited_by = Occupancy::Limit::Threads;
};

Residency residency_of(const LaunchProfile& launch, const DeviceProfile& device);

struct Estimate {
  double time_us = 0;
  std::array<double, kLimits> limit_us{};  // what each would allow by itself

  Limit binding() const;
};

Estimate estimate(const LaunchProfile& launch, const DeviceProfile& device);
// Of launches that are queued one after another.
Estimate estimate(const Profiles& launches, const DeviceProfile& device);
// Of that many operations on floats, done as multiply-adds.
double arithmetic_floor_us(double operations, const DeviceProfile& device);
// The same on tensor cores, in halves.
double tensor_floor_us(double operations, const DeviceProfile& device);

// Of a plain copy or memset.
double floor_estimate_us(double bytes_read, double bytes_written, const DeviceProfile& device);

}  // namespace warplab
