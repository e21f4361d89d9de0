#include "model/gpu/profile.hpp"

namespace warplab {

const WarpSample* LineProfile::sample(WarpSample::Kind kind) const {
  for (const WarpSample& one : samples) {
    if (one.kind == kind) return &one;
  }
  return nullptr;
}

Counters LaunchProfile::total() const {
  Counters sum;
  for (const LineProfile& line : lines) sum.add(line.counters);
  return sum;
}

Counters total_of(const Profiles& launches) {
  Counters sum;
  for (const LaunchProfile& launch : launches) sum.add(launch.total());
  return sum;
}

}  // namespace warplab
