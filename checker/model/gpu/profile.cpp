#include "model/gpu/profile.hpp"
#include <algorithm>
#include <cmath>
#include <tuple>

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

void LaunchProfile::absorb(const LaunchProfile& other) {
  const double theirs = other.launches / (launches + other.launches);
  if (grid != other.grid)
    grid = {static_cast<uint32_t>(std::lround(blocks() + theirs * (other.blocks() - blocks()))), 1,
            1};
  for (double LaunchProfile::* mean :
       {&LaunchProfile::blocks_run, &LaunchProfile::dram_read_bytes,
        &LaunchProfile::dram_write_bytes, &LaunchProfile::atomic_lines,
        &LaunchProfile::busiest_block, &LaunchProfile::busiest_warp, &LaunchProfile::atomic_turns})
    this->*mean += theirs * (other.*mean - this->*mean);
  for (LineProfile& line : lines) line.counters = Counters().add(line.counters, 1 - theirs);
  for (const LineProfile& line : other.lines) {
    auto own = std::find_if(lines.begin(), lines.end(), [&](const LineProfile& one) {
      return std::tie(one.file, one.line) >= std::tie(line.file, line.line);
    });
    if (own == lines.end() || own->line != line.line || own->file != line.file)
      own = lines.insert(own, {line.file, line.line, {}, line.samples});
    own->counters.add(line.counters, theirs);
  }
  launches += other.launches;
}

void LaunchProfile::multiply_work(double times) {
  for (LineProfile& line : lines) line.counters = Counters().add(line.counters, times);
  dram_read_bytes *= times;
  dram_write_bytes *= times;
}

Counters total_of(const Profiles& launches) {
  Counters sum;
  for (const LaunchProfile& launch : launches) sum.add(launch.total(), launch.launches);
  return sum;
}

}  // namespace warplab
