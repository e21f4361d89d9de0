#include "simulator/observers/counters/profiler.hpp"

#include <cmath>
#include "model/gpu/banks.hpp"

namespace warplab::sim {
namespace {

void absorb(CounterTable& all, const CounterTable& part) {
  all.spread.add(part.spread);
  for (const auto& [wave, steps] : part.atomic_steps) all.atomic_steps[wave].add(steps);
  for (size_t i = 0; i < all.waits.size(); ++i) all.waits[i] += part.waits[i];
  for (size_t site = 0; site < all.lines.size(); ++site) {
    CounterTable::Line& line = all.lines[site];
    line.counters.add(part.lines[site].counters);
    for (size_t kind = 0; kind < WarpSample::kKinds; ++kind) {
      const WarpSample& own = line.samples[kind];
      const WarpSample& other = part.lines[site].samples[kind];
      if (CounterTable::rank(other.cost, other.lanes, other.block) <=
          CounterTable::rank(own.cost, own.lanes, own.block))
        continue;
      line.samples[kind] = other;
      line.regions[kind] = part.lines[site].regions[kind];
    }
  }
}

std::vector<WarpSample> samples_of(const CounterTable::Line& line) {
  std::vector<WarpSample> samples;
  for (size_t kind = 0; kind < WarpSample::kKinds; ++kind) {
    if (line.samples[kind].lanes == 0) continue;
    WarpSample& sample = samples.emplace_back(line.samples[kind]);
    if (const Region* region = line.regions[kind]) {
      sample.array = region->array_name();
      sample.pitch = region->pitch;
    }
  }
  return samples;
}

// The estimate's usual block lasts as long as its average warp or its first, whichever does more.
void measure_spread(LaunchProfile& profile, const WorkSpread& spread) {
  const auto times_the_usual = [&](uint64_t most, double sum) {
    return sum > 0 ? std::max(1.0, static_cast<double>(most) * profile.blocks_run / sum) : 1;
  };

  profile.busiest_block = times_the_usual(spread.most_block_ops, static_cast<double>(spread.ops));
  profile.busiest_warp = times_the_usual(
      spread.most_warp_ops, std::max(static_cast<double>(spread.ops) / profile.warps_per_block(),
                                     static_cast<double>(spread.first_warp_ops)));
}

double bytes_touched(const Footprint::Directory& directory, FootprintPage::Use use) {
  uint64_t bursts = 0;
  for (const FootprintPage& page : directory.pages()) {
    for (const std::atomic<uint64_t>& word : page.bursts[use]) bursts += __builtin_popcountll(word);
  }
  return static_cast<double>(bursts * FootprintPage::kBurst);
}

}  // namespace

void Profiler::attach(Block& block, Launch::Observers& observers) {
  CounterTable& table = tables_.emplace_back(block.program());
  observers.push_back(
      make_global_counter(block, table, footprint_, block.program().debug ? &readers_ : nullptr));
  observers.push_back(make_on_chip_counter(table));
  if (block.program().waits_for_blocks)
    observers.push_back(make_handover_counter(block, table, chain_));
}

bool Profiler::has_read(Region* region) const {
  const auto found = footprint_.directories().find(region);
  return found != footprint_.directories().end() &&
         bytes_touched(found->second, FootprintPage::Read) > 0;
}

void Profiler::measure_footprint(LaunchProfile& profile, double stored_bytes) const {
  const double scale = profile.blocks() / profile.blocks_run;
  for (const auto& entry : footprint_.directories()) {
    const auto bytes = [&](FootprintPage::Use use) {
      return std::min(std::round(scale * bytes_touched(entry.second, use)),
                      static_cast<double>(round_up(entry.first->size, FootprintPage::kBurst)));
    };
    profile.dram_read_bytes += bytes(FootprintPage::Read);
    profile.dram_write_bytes += bytes(FootprintPage::Written);
    profile.atomic_lines += std::ceil(bytes(FootprintPage::Atomic) / kLineBytes);
  }
  // What is only ever written in part must be read first.
  if (stored_bytes < 0.75 * profile.dram_write_bytes && profile.atomic_lines == 0)
    profile.dram_read_bytes += profile.dram_write_bytes / 2;
}

LaunchProfile Profiler::finish(Launch& launch, const ptx::Resources& resources, bool with_samples) {
  const Program& program = launch.program();
  const LaunchShape& shape = launch.shape();
  CounterTable& all = tables_.front();
  for (size_t i = 1; i < tables_.size(); ++i) absorb(all, tables_[i]);
  const std::vector<OpCount> op_counts = launch.op_counts();
  count_instructions(program, op_counts, all);
  count_latency(launch, op_counts, all);
  count_spills(program, resources, op_counts, all);

  LaunchProfile profile{program.name,
                        {shape.grid.x, shape.grid.y, shape.grid.z},
                        {shape.block.x, shape.block.y, shape.block.z},
                        static_cast<int>(resources.registers),
                        static_cast<int>(program.static_shared_size + shape.dynamic_shared),
                        static_cast<int>(resources.local_bytes),
                        static_cast<double>(launch.blocks_run())};
  for (size_t site = 0; site < all.lines.size(); ++site) {
    const Counters& counters = all.lines[site].counters;
    const auto counted = [&](const CounterField& field) { return counters.*field.value != 0; };
    if (std::none_of(kCounterFields.begin(), kCounterFields.end(), counted)) continue;
    LineProfile& line =
        profile.lines.emplace_back(LineProfile{program.sites[site].file, program.sites[site].line});
    line.counters.add(counters, profile.blocks() / profile.blocks_run);
    if (with_samples) line.samples = samples_of(all.lines[site]);
  }
  std::sort(profile.lines.begin(), profile.lines.end(),
            [](const LineProfile& a, const LineProfile& b) {
              return std::tie(a.file, a.line) < std::tie(b.file, b.line);
            });
  measure_footprint(profile, profile.total().global_store_bytes);
  measure_spread(profile, all.spread);
  const Counters longest = longest_warp_chain(program, op_counts, all);
  profile.longest_warp = {longest.instructions, longest.round_trips, longest.chain_cycles,
                          all.spread.longest_warps_sectors};
  for (const auto& [wave, steps] : all.atomic_steps)
    profile.atomic_turns += steps.most_turns() * profile.blocks() / profile.blocks_run;
  profile.spilled_bytes = spilled_bytes(program, resources);
  return profile;
}

}  // namespace warplab::sim
