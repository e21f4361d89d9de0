// Where kernels stand between the GPU's two hard limits: its bandwidth and its peak rate of
// arithmetic. docs/explain.md gives the method.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "judge/causes/cause.hpp"

namespace warplab {

// The part of the GPU that does most of a kernel's arithmetic. Where a kernel has no arithmetic to
// count, as in a copy, the chart counts all instructions instead.
enum class Roof : uint8_t { Float, Double, Integer, Tensor, Instructions };

// "float", as in the JSON.
const char* name_of(Roof roof);

// Rates are per µs.
struct RooflinePoint {
  enum class Role : uint8_t { Starter, Yours, Reference, Kernel };

  Role role = Role::Yours;
  std::string name;  // "starter", "yours", "reference", or the kernel's
  double operations = 0;
  double bytes = 0;  // to and from DRAM
  double time_us = 0;
  Roof roof = Roof::Float;
  double peak = 0;  // the height of that roof

  double intensity() const { return operations / bytes; }
  double rate() const { return operations / time_us; }
};

struct Roofline {
  double bandwidth = 0;
  std::vector<RooflinePoint> points;

  bool counts_instructions() const { return points.at(0).roof == Roof::Instructions; }
  bool is_under_slope(const RooflinePoint& point) const {
    return point.intensity() * bandwidth < point.peak;
  }
  double share_of_roof(const RooflinePoint& point) const;
};

// For a lab it has the student's launches together, and the baselines if the explanation has them.
// For a program it has the costliest kernels. Nothing if no kernel touches DRAM, or if the time is
// that of copies from the host, which a roofline does not show.
std::optional<Roofline> roofline_of(const Explanation& explanation, const DeviceProfile& device);

}  // namespace warplab
