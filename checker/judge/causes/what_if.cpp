#include "judge/causes/what_if.hpp"

#include <algorithm>
#include <cmath>

namespace warplab {

LineProfile& WhatIf::line_with_most(double Counters::* counter) {
  return *std::max_element(launch.lines.begin(), launch.lines.end(),
                           [&](const LineProfile& a, const LineProfile& b) {
                             return a.counters.*counter < b.counters.*counter;
                           });
}

void WhatIf::scale_all(double factor, std::initializer_list<double Counters::*> counters) {
  for (LineProfile& line : launch.lines) scale(line.counters, factor, counters);
}

void WhatIf::trim_overhead(double share) {
  for (LineProfile& line : launch.lines) {
    line.counters.instructions -= share * overhead_of(line.counters);
    scale(line.counters, 1 - share, {&Counters::logic_instructions, &Counters::chain_cycles});
    line.counters.multiply_instructions -=
        share * (line.counters.multiply_instructions - line.counters.data_multiplies);
  }
}

void WhatIf::scale_grid(double factor) {
  launch.grid = {static_cast<uint32_t>(std::clamp(std::ceil(launch.blocks() * factor), 1.0, 4e9)),
                 1, 1};
}

LaneStride stride_of(const WarpSample& sample) {
  std::vector<int64_t> steps;
  for (int lane = 1; lane < 32; ++lane) {
    if (sample.has(lane) && sample.has(lane - 1))
      steps.push_back(std::abs(sample.offsets[lane] - sample.offsets[lane - 1]));
  }
  if (steps.empty()) return {};
  std::sort(steps.begin(), steps.end());
  const int64_t median = steps[steps.size() / 2];
  return {median,
          2 * static_cast<size_t>(std::count(steps.begin(), steps.end(), median)) > steps.size()};
}

Traffic used_bytes(const LaunchProfile& launch) {
  const Counters total = launch.total();
  // What textures and atomics use is not counted.
  if (total.texture_requests + total.atomic_requests > 0)
    return {launch.dram_read_bytes, launch.dram_write_bytes};
  return {std::min(launch.dram_read_bytes, total.global_load_bytes),
          std::min(launch.dram_write_bytes, total.global_store_bytes)};
}

double overhead_of(const Counters& c) {
  return std::max(0.0, c.instructions - c.memory_requests() - c.float_instructions -
                           c.double_instructions - c.special_instructions - c.double_conversions -
                           c.data_multiplies - c.tensor_products);
}

}  // namespace warplab
