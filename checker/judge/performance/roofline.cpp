#include "judge/performance/roofline.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "judge/performance/kernel_summary.hpp"

namespace warplab {
namespace {

using PointRole = RooflinePoint::Role;

constexpr size_t kArithmeticRoofs = 4;
constexpr double kLeastIntensity = 0.01;  // with less, a kernel has no arithmetic to speak of
constexpr double kMultiplyAdd = 2;
constexpr double kTensorProduct = kMultiplyAdd * 16 * 8 * 16;

struct CountedPoint {
  RooflinePoint point;
  double instructions = 0;  // of single threads
};

double peak_of(Roof roof, const DeviceProfile& device) {
  constexpr double kWarpInstructionsPerCycle = 4;
  const std::array per_cycle{32 * kMultiplyAdd / device.float_cycles,
                             32 * kMultiplyAdd / device.double_cycles,
                             32 * kMultiplyAdd / device.multiply_cycles,
                             kTensorProduct / device.tensor_cycles, 32 * kWarpInstructionsPerCycle};
  return per_cycle.at(static_cast<size_t>(roof)) * device.spec.multiprocessors * device.clock_mhz;
}

// The peak rates are for multiply-adds, so each instruction counts as one here too.
CountedPoint count_point(PointRole role, const std::string& name, const Profiles& launches,
                         const DeviceProfile& device) {
  CountedPoint counted{{role, name}};
  RooflinePoint& point = counted.point;
  std::array<double, kArithmeticRoofs> operations{};
  for (const LaunchProfile& launch : launches) {
    point.bytes += launch.launches * (launch.dram_read_bytes + launch.dram_write_bytes);
    for (const LineProfile& line : launch.lines) {
      const Counters& c = line.counters;
      if (c.instructions == 0) continue;
      const double each = launch.launches * kMultiplyAdd * c.active_lanes / c.instructions;
      const std::array own{each * c.float_instructions, each * c.double_instructions,
                           each * c.data_multiplies,
                           launch.launches * kTensorProduct * c.tensor_products};
      for (size_t i = 0; i < own.size(); ++i) operations.at(i) += own.at(i);
      counted.instructions += launch.launches * c.active_lanes;
    }
  }
  for (const double count : operations) point.operations += count;
  point.roof = static_cast<Roof>(std::max_element(operations.begin(), operations.end()) -
                                 operations.begin());
  point.time_us = estimate(launches, device).time_us;
  return counted;
}

std::vector<CountedPoint> points_of_program(const Profiles& launches, const DeviceProfile& device) {
  constexpr size_t kMostPoints = 6;
  std::vector<CountedPoint> points;
  for (const KernelSummary& kernel : summarize_kernels(launches, device)) {
    if (points.size() == kMostPoints) break;
    const std::string& name = kernel.slowest->kernel;
    Profiles own;
    std::copy_if(launches.begin(), launches.end(), std::back_inserter(own),
                 [&](const LaunchProfile& launch) { return launch.kernel == name; });
    points.push_back(count_point(PointRole::Kernel, name, own, device));
    points.back().point.time_us = kernel.time_us;
  }
  return points;
}

}  // namespace

const char* name_of(Roof roof) {
  constexpr std::array kNames{"float", "double", "integer", "tensor", "instructions"};
  return kNames.at(static_cast<size_t>(roof));
}

double Roofline::share_of_roof(const RooflinePoint& point) const {
  // The last bytes that a kernel writes may still be in L2 when it ends, so it can pass the slope.
  return std::min(1.0, point.rate() / std::min(point.peak, point.intensity() * bandwidth));
}

std::optional<Roofline> roofline_of(const Explanation& explanation, const DeviceProfile& device) {
  if (explanation.launches.empty() || explanation.is_about_copies()) return std::nullopt;
  std::vector<CountedPoint> points;
  if (explanation.benchmark.empty()) {
    points = points_of_program(explanation.launches, device);
  } else {
    points = {count_point(PointRole::Starter, "starter", explanation.starter, device),
              count_point(PointRole::Yours, "yours", explanation.launches, device),
              count_point(PointRole::Reference, "reference", explanation.reference, device)};
  }
  const auto moves_nothing = [](const CountedPoint& counted) { return counted.point.bytes == 0; };
  points.erase(std::remove_if(points.begin(), points.end(), moves_nothing), points.end());
  if (points.empty()) return std::nullopt;

  const bool by_instructions = std::any_of(points.begin(), points.end(), [](const auto& counted) {
    return counted.point.intensity() < kLeastIntensity;
  });
  Roofline roofline{device.dram_bytes_per_us};
  for (auto& [point, instructions] : points) {
    if (by_instructions) {
      point.operations = instructions;
      point.roof = Roof::Instructions;
    }
    point.peak = peak_of(point.roof, device);
    roofline.points.push_back(std::move(point));
  }
  return roofline;
}

}  // namespace warplab
