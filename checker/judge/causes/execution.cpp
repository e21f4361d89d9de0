// Causes in the instructions themselves, and in the shape of the launch.
#include <algorithm>
#include <cmath>

#include "judge/causes/what_if.hpp"

namespace warplab {
namespace {

using C = Counters;

void too_many_instructions(WhatIf& what_if) {
  const Counters& total = what_if.total;
  const double bytes = what_if.launch.dram_read_bytes + what_if.launch.dram_write_bytes;
  if (!what_if.is_near_limit(Limit::Issue) || bytes == 0 ||
      overhead_of(total) < 0.4 * total.instructions)
    return;
  const DeviceProfile& device = what_if.device;
  const double affordable =
      4 * 32 * device.spec.multiprocessors * device.clock_mhz / device.dram_bytes_per_us;
  what_if.blame(what_if.line_with_most(&C::instructions), 1,
                cause::TooManyInstructions{32 * total.instructions / bytes, affordable,
                                           overhead_of(total) / total.instructions});
  what_if.trim_overhead(0.75);
}

void double_literal(WhatIf& what_if) {
  // A kernel that stores doubles means to use them.
  if (what_if.total.global_store_lane_bytes >= 8 * what_if.total.global_store_lanes &&
      what_if.total.double_conversions < what_if.total.double_instructions / 2)
    return;
  for (LineProfile& line : what_if.launch.lines) {
    Counters& c = line.counters;
    if (c.double_conversions == 0 || c.double_conversions < 0.005 * what_if.total.instructions)
      continue;
    what_if.blame(line, c.double_conversions,
                  cause::DoublePrecision{c.double_conversions / what_if.warps()});
    c.instructions -= c.double_conversions;
    c.float_instructions += c.double_instructions;
    scale(c, 0, {&C::double_conversions, &C::double_instructions});
    c.chain_cycles /= 2;
  }
}

void division(WhatIf& what_if) {
  for (LineProfile& line : what_if.launch.lines) {
    Counters& c = line.counters;
    if (c.division_instructions < 0.1 * what_if.total.instructions) continue;
    what_if.blame(line, c.division_instructions,
                  cause::Division{c.division_instructions / what_if.warps()});
    c.chain_cycles *= 1 - c.division_instructions / c.instructions;
    c.instructions -= c.division_instructions;
  }
}

void idle_lanes(WhatIf& what_if) {
  const Counters& total = what_if.total;
  const double active = total.active_lanes / total.instructions;
  if (active > 26) return;
  const int threads = what_if.launch.threads_per_block();
  if (threads < 26 * what_if.launch.warps_per_block()) {
    what_if.blame(what_if.line_with_most(&C::instructions), 1, cause::PartialWarps{threads});
    what_if.scale_grid(active / 32);
    what_if.scale_all(active / 32, {&C::round_trips, &C::chain_cycles, &C::l2_load_requests,
                                    &C::l2_store_requests, &C::global_load_wavefronts,
                                    &C::global_store_wavefronts});
  } else if (total.divergent_branches > 0) {
    const LineProfile& line = what_if.line_with_most(&C::divergent_branches);
    const double divergent = line.counters.divergent_branches;
    what_if.blame(
        line, 1,
        cause::DivergentBranch{divergent / std::max(line.counters.branches, divergent), active});
  }
  what_if.scale_all(
      active / 32,
      {&C::instructions, &C::logic_instructions, &C::multiply_instructions, &C::float_instructions,
       &C::double_instructions, &C::special_instructions, &C::chain_cycles});
}

void many_barriers(WhatIf& what_if) {
  const Counters& total = what_if.total;
  if (total.barriers < 4 * what_if.warps() || total.instructions > 30 * total.barriers) return;
  what_if.blame(
      what_if.line_with_most(&C::barriers), 1,
      cause::ManyBarriers{total.barriers / what_if.warps(), total.instructions / total.barriers});
  what_if.trim_overhead(0.5);
  what_if.scale_all(0.5, {&C::shared_load_wavefronts, &C::shared_store_wavefronts});
}

void idle_blocks(WhatIf& what_if) {
  constexpr double kInstructionsToLeave = 15;
  const Counters& total = what_if.total;
  const double share = total.idle_blocks / what_if.launch.blocks();
  if (share < 0.4 || share >= 1) return;
  what_if.blame(what_if.line_with_most(&C::idle_blocks), 1,
                cause::IdleBlocks{share, what_if.launch.blocks()});
  // With a barrier, such blocks usually go through all the motions.
  const double wasted =
      total.barriers > 0
          ? share
          : std::min(share, kInstructionsToLeave * share * what_if.warps() / total.instructions);
  what_if.scale_all(1 - wasted,
                    {&C::instructions, &C::logic_instructions, &C::multiply_instructions,
                     &C::data_multiplies, &C::float_instructions, &C::shared_load_wavefronts,
                     &C::shared_store_wavefronts, &C::chain_cycles});
  what_if.scale_grid(1 - share);
}

void small_blocks(WhatIf& what_if) {
  const int threads = what_if.launch.threads_per_block();
  if (!what_if.is_near_limit(Limit::BlockRate) || threads > 128) return;
  what_if.blame(
      what_if.launch.lines.front(), 1,
      cause::SmallBlocks{what_if.launch.blocks(), threads, what_if.limit_us(Limit::BlockRate)});
  const double fewer = what_if.launch.warps_per_block() / 8.0;
  what_if.scale_grid(fewer);
  what_if.scale_all(fewer, {&C::round_trips, &C::chain_cycles});
  what_if.launch.block = {256, 1, 1};
}

void low_occupancy(WhatIf& what_if) {
  if (!what_if.is_near_limit(Limit::Latency)) return;
  LaunchProfile& launch = what_if.launch;
  const Residency residency = residency_of(launch, what_if.device);
  const double room = residency.blocks * what_if.device.spec.multiprocessors;
  const LineProfile& line =
      what_if.line_with_most(what_if.total.round_trips > 0 ? &C::round_trips : &C::chain_cycles);
  if (launch.blocks() < room / 2) {
    what_if.blame(line, 1, cause::SmallGrid{launch.blocks(), room});
    what_if.scale_grid(std::min(room / launch.blocks(),
                                std::max(1.0, what_if.total.instructions / what_if.warps() / 50)));
  } else if (residency.occupancy <= 0.5) {
    what_if.blame(line, 1,
                  cause::LowOccupancy{launch.registers, launch.shared_bytes, residency.occupancy,
                                      residency.limited_by});
    launch.registers /= 2;
    launch.shared_bytes /= 2;
  }
}

// The multiprocessors that get one block more than the rest decide when the launch ends.
void tail_wave(WhatIf& what_if) {
  const double blocks = what_if.launch.blocks();
  const int64_t multiprocessors = what_if.device.spec.multiprocessors;
  const double each = blocks / static_cast<double>(multiprocessors);
  if (each < 1 || std::ceil(each) < 1.15 * each || what_if.launch.busiest_block >= kUnequal) return;
  const double room =
      residency_of(what_if.launch, what_if.device).blocks * static_cast<double>(multiprocessors);
  what_if.blame(what_if.line_with_most(&C::instructions), 1,
                cause::TailWave{blocks, multiprocessors, room});
  what_if.launch.grid = {static_cast<uint32_t>(static_cast<int64_t>(each) * multiprocessors), 1, 1};
}

bool is_unequal(const WhatIf& what_if) {
  const LaunchProfile& launch = what_if.launch;
  LaunchProfile even = launch;
  even.busiest_block = even.busiest_warp = 1;
  return std::max(launch.busiest_warp, launch.busiest_block) >= kUnequal &&
         what_if.before.time_us >=
             1.2 * estimate(even, what_if.device).time_us + what_if.device.launch_us;
}

void imbalance(WhatIf& what_if) {
  if (!is_unequal(what_if)) return;
  LaunchProfile& launch = what_if.launch;
  what_if.blame(what_if.line_with_most(launch.longest_warp.round_trips > 4 ? &C::round_trips
                                                                           : &C::chain_cycles),
                1, cause::Imbalance{std::max(launch.busiest_warp, launch.busiest_block)});
  launch.busiest_block = launch.busiest_warp = 1;
}

void serial_loads(WhatIf& what_if) {
  const double trips = what_if.total.round_trips / what_if.launch.blocks();
  if (!what_if.is_near_limit(Limit::Latency) || trips < 2.5) return;
  what_if.blame(what_if.line_with_most(&C::round_trips), 1,
                cause::SerialLoads{trips, what_if.device.dram_latency_cycles});
  what_if.scale_all(std::max(0.25, 1 / trips), {&C::round_trips});
}

}  // namespace

std::vector<CauseRule> execution_rules() {
  return {{CauseKind::Instructions, too_many_instructions},
          {CauseKind::DoublePrecision, double_literal, CauseRule::Shown::Always},
          {CauseKind::Division, division},
          {CauseKind::IdleLanes, idle_lanes},
          {CauseKind::Barriers, many_barriers},
          {CauseKind::IdleBlocks, idle_blocks, CauseRule::Shown::Always},
          {CauseKind::SmallBlocks, small_blocks},
          {CauseKind::TailWave, tail_wave},
          {CauseKind::Imbalance, imbalance},
          {CauseKind::LowOccupancy, low_occupancy},
          {CauseKind::SerialLoads, serial_loads}};
}

}  // namespace warplab
