#include "simulator/observers/sampling/traffic.hpp"

#include <cmath>

#include "simulator/machine/block.hpp"

namespace warplab::sim {
namespace {

using Ranges = std::vector<std::array<uint64_t, 2>>;

class TrafficObserver : public Observer {
 public:
  TrafficObserver(Block& block, SampleTraffic::Table& table) : block_(block), table_(table) {}

  bool watches(Space space) const override { return space == Space::Global; }

  void on_block_end() override { table_.work += block_.work(); }

  void on_fetch(Warp& /*warp*/, const Fetch& fetch, Region& memory) override {
    table_.regions[&memory].loaded += lane_count(fetch.lanes) * fetch.texel_size;
  }

  void on_access(Warp& /*warp*/, const Access& access) override {
    constexpr size_t kMostRanges = 1 << 18;

    SampleTraffic::OfRegion& traffic = table_.regions[&access.region];
    const int size = access.request.size;
    if (access.request.type != AccessType::Write) traffic.loaded += lane_count(access.lanes) * size;
    if (access.request.type == AccessType::Read) return;
    traffic.stored_by_block[block_.index()] += lane_count(access.lanes) * size;
    traffic.has_atomics |= access.request.type == AccessType::Atomic;
    Ranges& ranges = traffic.stored_ranges;
    if (!access.region.remembers_stores || ranges.size() >= kMostRanges) return;
    for_lanes(access.lanes, [&](int lane) {
      const uint64_t offset = access.offset(lane);
      if (ranges.empty() || ranges.back()[1] != offset) ranges.push_back({offset, offset});
      ranges.back()[1] += size;
    });
  }

 private:
  Block& block_;
  SampleTraffic::Table& table_;
};

// If every sampled block stores the same, the answer is exact.
double most_stored(const std::map<uint64_t, double>& by_block, double blocks_run, double blocks) {
  constexpr double kFewestForAMean = 16;
  constexpr double kStandardErrors = 4;
  double sum = 0;
  double squares = 0;
  double most = 0;
  for (const auto& [block, bytes] : by_block) {
    sum += bytes;
    squares += bytes * bytes;
    most = std::max(most, bytes);
  }
  if (blocks_run == blocks) return sum;
  if (blocks_run < kFewestForAMean) return blocks * most;
  const double mean = sum / blocks_run;
  const double variance = std::max(0.0, squares / blocks_run - mean * mean);
  return blocks * std::min(most, mean + kStandardErrors * std::sqrt(variance / blocks_run));
}

// The ranges within a few rows from all over the region, the last row among them.
Ranges in_some_rows(Ranges ranges, uint64_t pitch) {
  constexpr size_t kRows = 24;
  constexpr size_t kMostRanges = 2048;
  if (ranges.empty() || pitch == 0) return {};
  std::sort(ranges.begin(), ranges.end());
  std::set<uint64_t> rows{(ranges.back()[1] - 1) / pitch};
  for (size_t i = 0; i < kRows; ++i) rows.insert(ranges[i * ranges.size() / kRows][0] / pitch);
  Ranges kept;
  for (const auto& [begin, end] : ranges) {
    for (auto row = rows.lower_bound(begin / pitch); row != rows.end() && *row * pitch < end;
         ++row) {
      const std::array part{std::max(begin, *row * pitch), std::min(end, (*row + 1) * pitch)};
      if (!kept.empty() && kept.back()[1] == part[0] && part[0] % pitch != 0) {
        kept.back()[1] = part[1];
      } else {
        kept.push_back(part);
      }
    }
  }
  if (kept.size() > kMostRanges) kept.erase(kept.begin(), kept.end() - kMostRanges);
  return kept;
}

}  // namespace

void SampleTraffic::attach(Block& block, Launch::Observers& observers) {
  observers.push_back(std::make_unique<TrafficObserver>(block, tables_.emplace_back()));
}

SampledLaunch SampleTraffic::finish(Launch& launch) {
  Table all;
  for (Table& table : tables_) {
    all.work += table.work;
    for (auto& [region, part] : table.regions) {
      OfRegion& whole = all.regions[region];
      whole.loaded += part.loaded;
      whole.has_atomics |= part.has_atomics;
      whole.stored_by_block.merge(part.stored_by_block);
      whole.stored_ranges.insert(whole.stored_ranges.end(), part.stored_ranges.begin(),
                                 part.stored_ranges.end());
    }
  }
  const auto blocks = static_cast<double>(launch.shape().grid.count());
  const auto blocks_run = static_cast<double>(launch.blocks_run());
  SampledLaunch sampled{blocks_run == blocks, true,
                        static_cast<double>(all.work) * blocks / blocks_run};
  for (const auto& [region, traffic] : all.regions) {
    if ((region->incomplete && traffic.loaded > 0) ||
        (traffic.has_atomics && !sampled.all_blocks_ran))
      sampled.read_true_values = false;
  }
  for (auto& [region, traffic] : all.regions) {
    if (!traffic.stored_by_block.empty())
      region->incomplete |= !sampled.all_blocks_ran || !sampled.read_true_values;
    sampled.allocations.push_back({region->base, region->size, traffic.loaded * blocks / blocks_run,
                                   most_stored(traffic.stored_by_block, blocks_run, blocks),
                                   in_some_rows(std::move(traffic.stored_ranges), region->pitch)});
  }
  return sampled;
}

}  // namespace warplab::sim
