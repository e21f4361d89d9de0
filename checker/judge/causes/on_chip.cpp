// Causes in shared, constant and local memory.
#include <algorithm>
#include <utility>

#include "judge/causes/what_if.hpp"
#include "model/gpu/banks.hpp"

namespace warplab {
namespace {

using C = Counters;
using Kind = WarpSample::Kind;

// Two lanes that are served together, and want different words of one bank.
std::pair<int, int> clashing_lanes(const WarpSample& sample) {
  const int phase =
      lanes_per_phase({sample.offsets, sample.lanes, sample.size, sample.kind == Kind::SharedLoad});
  for (int second = 1; second < 32; ++second) {
    for (int first = second / phase * phase; first < second; ++first) {
      const int64_t apart =
          sample.offsets[second] / kBankBytes - sample.offsets[first] / kBankBytes;
      if (sample.has(first) && sample.has(second) && apart != 0 && apart % kBanks == 0)
        return {first, second};
    }
  }
  return {0, 0};
}

void examine_banks(WhatIf& what_if, LineProfile& line, Kind kind) {
  const bool loads = kind == Kind::SharedLoad;
  Counters& c = line.counters;
  double& wavefronts = loads ? c.shared_load_wavefronts : c.shared_store_wavefronts;
  const double fewest = loads ? c.shared_load_fewest_wavefronts : c.shared_store_fewest_wavefronts;
  const double requests = loads ? c.shared_load_requests : c.shared_store_requests;
  const WarpSample* sample = line.sample(kind);
  if (sample == nullptr || wavefronts < 1.25 * fewest ||
      wavefronts - fewest < 0.05 * what_if.total.shared_wavefronts())
    return;

  const auto [first, second] = clashing_lanes(*sample);
  const int width = static_cast<int>(what_if.launch.block[0]);
  const bool two_rows = (32 * sample->warp + first) / width != (32 * sample->warp + second) / width;
  const int64_t apart =
      std::abs(sample->offsets[second] / kBankBytes - sample->offsets[first] / kBankBytes);
  cause::BankConflicts details{loads ? AccessType::Read : AccessType::Write, sample->array,
                               wavefronts / requests, fewest / requests, width};
  if (first != second)
    details.example = {first, second, sample->offsets[first] / kBankBytes % kBanks, apart,
                       two_rows};
  what_if.blame(line, wavefronts - fewest, details);
  wavefronts = fewest;
}

void bank_conflicts(WhatIf& what_if) {
  for (LineProfile& line : what_if.launch.lines) {
    examine_banks(what_if, line, Kind::SharedLoad);
    examine_banks(what_if, line, Kind::SharedStore);
  }
}

// How often a byte of the tile is read.
double reuse_of(const Counters& total) {
  return total.shared_load_lane_bytes / std::max(total.shared_store_lane_bytes, 1.0);
}

void shared_loads(WhatIf& what_if) {
  constexpr double kKept =
      0.55;  // of the loads, if two neighbouring outputs share all but their ends
  const Counters& total = what_if.total;
  const double arithmetic =
      total.float_instructions + total.double_instructions + total.multiply_instructions;
  if (reuse_of(total) < 4 || total.shared_load_fewest_wavefronts < 0.2 * arithmetic ||
      total.global_store_requests == 0)
    return;
  const bool single = total.global_store_requests <= 1.05 * what_if.warps();
  what_if.blame(what_if.line_with_most(&C::shared_load_wavefronts), 1,
                cause::SharedLoads{total.shared_load_requests / total.global_store_requests,
                                   reuse_of(total), single});
  for (LineProfile& line : what_if.launch.lines)
    line.counters.instructions -= (1 - kKept) * line.counters.shared_load_requests;
  what_if.scale_all(kKept, {&C::shared_load_wavefronts, &C::shared_load_requests});
  if (!single) return;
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
  if (!one_tile || reuse_of(total) < 2 || total.staging_instructions < 1.2 * instead ||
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
        cause::ConstantReplays{sample->array, 1 + c.constant_replays / c.constant_requests});
    c.constant_replays = 0;
  }
}

void spills(WhatIf& what_if) {
  LaunchProfile& launch = what_if.launch;
  const double accesses = what_if.total.spill_loads + what_if.total.spill_stores;
  if (accesses <= 0.02 * what_if.total.instructions) return;
  what_if.blame(what_if.line_with_most(&C::spill_loads), 1,
                cause::Spills{launch.spilled_bytes, launch.registers, accesses / what_if.warps()});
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
  return {{CauseKind::BankConflicts, bank_conflicts, CauseRule::Shown::Always},
          {CauseKind::SharedLoads, shared_loads},
          {CauseKind::CostlyTile, costly_tile, CauseRule::Shown::Always},
          {CauseKind::ConstantReplays, constant_replays, CauseRule::Shown::Always},
          {CauseKind::Spills, spills, CauseRule::Shown::Always},
          {CauseKind::LocalMemory, local_memory, CauseRule::Shown::Always}};
}

}  // namespace warplab
