// Causes in the instructions themselves, and in the shape of the launch.
#include <algorithm>
#include <cmath>

#include "judge/causes/source_clues.hpp"
#include "judge/causes/what_if.hpp"
#include "model/gpu/occupancy_limits.hpp"

namespace warplab {
namespace {

using C = Counters;

constexpr double kFewBytesPerThread = 16;

cause::TooManyInstructions::Fix fix_for_instructions(const WhatIf& what_if,
                                                     const LineProfile& line) {
  using Fix = cause::TooManyInstructions::Fix;
  if (what_if.bytes_per_thread() < kFewBytesPerThread) return Fix::MoreWorkPerThread;
  const auto is_narrow = [](const WarpSample& sample) {
    return sample.size > 0 && sample.size < 4 && stride_of(sample).bytes == sample.size;
  };
  if (std::any_of(line.samples.begin(), line.samples.end(), is_narrow)) return Fix::WiderAccesses;
  // Integers that are multiplied after much shifting and masking were unpacked from words.
  const Counters& total = what_if.total;
  const double words = total.global_load_lane_bytes / 4 / 32;
  const bool unpacks = total.data_multiplies >= 4 * words &&
                       total.logic_instructions >= 4 * words && line.counters.data_multiplies > 0 &&
                       line.counters.logic_instructions > 0.1 * line.counters.instructions;
  return unpacks ? Fix::PackedArithmetic : Fix::SimplerLoop;
}

void too_many_instructions(WhatIf& what_if) {
  const Counters& total = what_if.total;
  const double bytes = what_if.launch.dram_read_bytes + what_if.launch.dram_write_bytes;
  if (!what_if.is_near_limit(Limit::Issue) || bytes == 0 ||
      overhead_of(total) < 0.4 * total.instructions)
    return;
  const DeviceProfile& device = what_if.device;
  const double affordable =
      4 * 32 * device.spec.multiprocessors * device.clock_mhz / device.dram_bytes_per_us;
  const LineProfile& line = what_if.line_with_most(&C::instructions);
  what_if.blame(line, 1,
                cause::TooManyInstructions{fix_for_instructions(what_if, line),
                                           32 * total.instructions / bytes, affordable,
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
    what_if.blame(
        line, c.double_conversions,
        cause::DoublePrecision{c.double_conversions / what_if.warps(),
                               double_literals_on({line.file, line.line}),
                               type_parameter_at({line.file, line.line}, what_if.launch.kernel)});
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
        cause::DivergentBranch{divergent / std::max(line.counters.branches, divergent), active},
        line.sample(WarpSample::Kind::Branch));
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
      cause::ManyBarriers{total.barriers / what_if.warps(), total.instructions / total.barriers,
                          what_if.bytes_per_thread() <= kFewBytesPerThread, total.shuffles > 0});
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

// A thread with only one element to work on has nothing to hand over to other threads.
void blame_small_grid(WhatIf& what_if, const LineProfile& line, double room) {
  constexpr double kInstructionsOfAShortThread = 50;
  const double instructions = what_if.total.instructions / what_if.warps();
  if (what_if.total.global_requests() <= 4 * what_if.warps() &&
      instructions < 10 * kInstructionsOfAShortThread)
    return;
  what_if.blame(line, 1, cause::SmallGrid{what_if.launch.blocks(), room});
  what_if.scale_grid(std::min(room / what_if.launch.blocks(),
                              std::max(1.0, instructions / kInstructionsOfAShortThread)));
}

// More resident warps help only a kernel that is waiting. One that is busy, as a good matrix
// product is, has spent its registers on purpose.
void blame_few_resident_warps(WhatIf& what_if, const LineProfile& line,
                              const Residency& residency) {
  if (what_if.before.binding() != Limit::Latency || residency.occupancy > 0.5) return;
  LaunchProfile& launch = what_if.launch;
  const Occupancy::Limit resource = residency.limited_by;
  cause::LowOccupancy details{
      launch.registers, launch.shared_bytes,        residency.occupancy,
      resource,         launch.threads_per_block(), residency.blocks * launch.warps_per_block()};
  if (resource == Occupancy::Limit::Blocks) {
    constexpr int kThreads = 128;
    const double fewer = launch.warps_per_block() * 32.0 / kThreads;
    what_if.scale_grid(fewer);
    what_if.scale_all(fewer, {&C::round_trips, &C::chain_cycles});
    launch.block = {kThreads, 1, 1};
    details.wanted_amount = kThreads;
    details.wanted_blocks = residency_of(launch, what_if.device).blocks;
  } else {
    // The aim is twice as many blocks, or else as many more as this one resource can bring. A
    // kernel that is held to far fewer registers spills, which costs more than the warps gain.
    constexpr double kLeastShareOfRegisters = 0.75;
    std::optional<int> amount;
    for (int blocks = 2 * residency.blocks; blocks > residency.blocks && !amount; --blocks) {
      amount = most_that_fits(resource, blocks, launch, what_if.device.spec);
      if (resource == Occupancy::Limit::Registers &&
          amount < kLeastShareOfRegisters * launch.registers)
        amount.reset();
      details.wanted_blocks = blocks;
    }
    if (!amount) return;
    details.wanted_amount = *amount;
    (resource == Occupancy::Limit::Registers ? launch.registers : launch.shared_bytes) = *amount;
  }
  what_if.blame(line, 1, details);
}

void low_occupancy(WhatIf& what_if) {
  if (!what_if.is_near_limit(Limit::Latency)) return;
  const Residency residency = residency_of(what_if.launch, what_if.device);
  const double room = residency.blocks * what_if.device.spec.multiprocessors;
  const LineProfile& line =
      what_if.line_with_most(what_if.total.round_trips > 0 ? &C::round_trips : &C::chain_cycles);
  if (what_if.launch.blocks() < room / 2) {
    blame_small_grid(what_if, line, room);
  } else {
    blame_few_resident_warps(what_if, line, residency);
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

void block_chain(WhatIf& what_if) {
  if (what_if.total.handovers == 0 || !what_if.is_near_limit(Limit::Latency)) return;
  what_if.blame(what_if.line_with_most(&C::handovers), 1,
                cause::BlockChain{what_if.total.handovers, what_if.limit_us(Limit::Latency)});
  what_if.scale_all(0, {&C::handovers});
}

void serial_loads(WhatIf& what_if) {
  const double trips = what_if.total.round_trips / what_if.launch.blocks();
  const Counters& total = what_if.total;
  const double loads = (total.global_load_requests + total.texture_requests) / what_if.warps();
  // With several loads on each trip, the kernel already does what this rule would advise.
  if (!what_if.is_near_limit(Limit::Latency) || trips < 2.5 || loads >= 3.5 * trips) return;
  what_if.blame(what_if.line_with_most(&C::round_trips), 1,
                cause::SerialLoads{trips, what_if.device.dram_latency_cycles,
                                   total.barriers >= trips * what_if.warps()});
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
          {CauseKind::BlockChain, block_chain},
          {CauseKind::LowOccupancy, low_occupancy},
          {CauseKind::SerialLoads, serial_loads}};
}

}  // namespace warplab
