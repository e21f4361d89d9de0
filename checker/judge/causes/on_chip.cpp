// Causes in shared, constant and local memory.
#include <algorithm>
#include <utility>

#include "judge/causes/what_if.hpp"

namespace warplab {
namespace {

using C = Counters;
using Kind = WarpSample::Kind;

// How often a byte of the tile is read. An asynchronous copy fills it without a shared store.
double reuse_of(const LaunchProfile& launch) {
  double filled = 0;
  for (const LineProfile& line : launch.lines) {
    const Counters& c = line.counters;
    filled += c.shared_store_lane_bytes;
    if (c.shared_other_wavefronts > 0) filled += c.global_load_lane_bytes;
  }
  return filled > 0 ? launch.total().shared_load_lane_bytes / filled : 0;
}

void shared_loads(WhatIf& what_if) {
  using Fix = cause::SharedLoads::Fix;
  // The share of the loads that is left if two neighbouring outputs share all but their ends.
  constexpr double kKept = 0.55;
  constexpr double kProductsPerWellUsedFragment = 3;
  const Counters& total = what_if.total;
  const double arithmetic =
      total.float_instructions + total.double_instructions + total.multiply_instructions;
  if (reuse_of(what_if.launch) < (total.tensor_products > 0 ? 1.5 : 4) ||
      total.shared_load_fewest_wavefronts < 0.2 * arithmetic || total.global_store_requests == 0 ||
      total.tensor_products >= kProductsPerWellUsedFragment * total.shared_load_requests)
    return;

  const LineProfile& line = what_if.line_with_most(&C::shared_load_wavefronts);
  const double load_bytes = total.shared_load_lane_bytes / total.shared_load_requests / 32;
  // A load of more than a word is taken to hold several values.
  const double value_bytes = total.double_instructions > total.float_instructions ? 8 : 4;
  const double values = total.shared_load_requests * std::max(1.0, load_bytes / value_bytes);
  const double uses =
      (total.float_instructions + total.double_instructions + total.data_multiplies) / values;
  const bool stores_once = total.global_store_requests <= 1.05 * what_if.warps() &&
                           total.global_store_lane_bytes <= 8 * total.global_store_lanes;
  Fix fix = stores_once ? Fix::SeveralOutputs : Fix::ShareBetweenOutputs;
  const WarpSample* sample = line.sample(Kind::SharedLoad);
  const int size = sample != nullptr ? sample->size : 4;
  if (!stores_once && (size < 4 || (uses >= 2.5 && size < 16))) fix = Fix::WiderLoads;
  if (total.tensor_products > 0) fix = Fix::MoreFragments;
  what_if.blame(line, 1,
                cause::SharedLoads{fix, total.shared_load_requests / what_if.warps(),
                                   reuse_of(what_if.launch), uses, static_cast<double>(size)});
  for (LineProfile& each : what_if.launch.lines)
    each.counters.instructions -= (1 - kKept) * each.counters.shared_load_requests;
  what_if.scale_all(kKept, {&C::shared_load_wavefronts, &C::shared_load_requests});
  if (!stores_once) return;
  what_if.trim_overhead(0.6);
  what_if.scale_all(0.4, {&C::round_trips});
  what_if.scale_grid(0.25);
}

// Without the tile, each tap is a global load that hits L1, and a test of the border.
void costly_tile(WhatIf& what_if) {
  constexpr double kInstructionsPerTap = 2.5;
  constexpr double kInstructionsForIndices = 15;
  const Counters& total = what_if.total;
  const double instead =
      kInstructionsPerTap * total.shared_load_requests + kInstructionsForIndices * what_if.warps();
  const bool one_tile =
      total.barriers > 0 &&
      std::max(total.barriers, total.global_store_requests) <= 1.05 * what_if.warps();
  if (!one_tile || reuse_of(what_if.launch) < 2 || total.staging_instructions < 1.2 * instead ||
      total.shared_load_lane_bytes > 4 * 32 * total.shared_load_requests)
    return;
  what_if.blame(what_if.line_with_most(&C::shared_store_requests), 1,
                cause::CostlyTile{total.staging_instructions / what_if.warps(),
                                  total.shared_load_requests / what_if.warps()});
  for (LineProfile& line : what_if.launch.lines) {
    Counters& c = line.counters;
    if (c.instructions == 0) continue;
    const double kept =
        1 - c.staging_instructions / c.instructions * (1 - instead / total.staging_instructions);
    scale(c, kept,
          {&C::instructions, &C::logic_instructions, &C::multiply_instructions, &C::chain_cycles});
    scale(c, 0, {&C::shared_store_wavefronts, &C::global_load_wavefronts});
  }
  what_if.scale_all(std::min(1.0, what_if.launch.blocks() / total.round_trips), {&C::round_trips});
}

void constant_replays(WhatIf& what_if) {
  for (LineProfile& line : what_if.launch.lines) {
    Counters& c = line.counters;
    const WarpSample* sample = line.sample(Kind::Constant);
    if (sample == nullptr || c.constant_replays < c.constant_requests) continue;
    what_if.blame(
        line, c.constant_replays,
        cause::ConstantReplays{sample->array, 1 + c.constant_replays / c.constant_requests},
        sample);
    c.constant_replays = 0;
  }
}

void spills(WhatIf& what_if) {
  LaunchProfile& launch = what_if.launch;
  const double accesses = what_if.total.spill_loads + what_if.total.spill_stores;
  if (accesses <= 0.02 * what_if.total.instructions) return;
  using Fix = cause::Spills::Fix;
  constexpr int kMostRegisters = 255;
  constexpr int kRegisterStep = 8;
  const bool one_block_takes_all =
      (launch.registers + kRegisterStep) * 32 * launch.warps_per_block() >
      what_if.device.spec.registers_per_multiprocessor;
  Fix fix = one_block_takes_all ? Fix::SmallerBlocks : Fix::FewerBlocks;
  if (launch.registers >= kMostRegisters) fix = Fix::FewerValues;
  what_if.blame(
      what_if.line_with_most(&C::spill_loads), 1,
      cause::Spills{fix, launch.spilled_bytes, launch.registers, accesses / what_if.warps()});
  what_if.scale_all(0, {&C::spill_loads, &C::spill_stores});
  launch.registers += std::exchange(launch.spilled_bytes, 0) / 4;
}

void local_memory(WhatIf& what_if) {
  for (LineProfile& line : what_if.launch.lines) {
    Counters& c = line.counters;
    if (c.local_requests <= 0.02 * what_if.total.memory_requests()) continue;
    what_if.blame(line, c.local_sectors, cause::LocalMemory{c.local_requests / what_if.warps()});
    c.instructions -= c.local_requests;
    scale(c, 0, {&C::local_requests, &C::local_sectors});
    c.chain_cycles /= 2;
  }
}

}  // namespace

std::vector<CauseRule> on_chip_rules() {
  return {{CauseKind::BankConflicts, find_bank_conflicts, CauseRule::Shown::Always},
          {CauseKind::SharedLoads, shared_loads},
          {CauseKind::CostlyTile, costly_tile, CauseRule::Shown::Always},
          {CauseKind::ConstantReplays, constant_replays, CauseRule::Shown::Always},
          {CauseKind::Spills, spills, CauseRule::Shown::Always},
          {CauseKind::LocalMemory, local_memory, CauseRule::Shown::Always}};
}

}  // namespace warplab
