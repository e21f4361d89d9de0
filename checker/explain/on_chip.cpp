// Suspects in shared, constant and local memory.
#include <algorithm>

#include "analysis/banks.hpp"
#include "explain/inquiry.hpp"

namespace warplab {
namespace {

using C = Counters;
using Kind = WarpSample::Kind;

// Two lanes that are served together, and want different words of one bank.
std::pair<int, int> clashing_lanes(const WarpSample& sample) {
  const int phase =
      lanes_a_phase({sample.offsets, sample.lanes, sample.size, sample.kind == Kind::SharedLoad});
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

void examine_banks(Inquiry& inquiry, LineProfile& line, Kind kind) {
  const bool loads = kind == Kind::SharedLoad;
  Counters& c = line.counters;
  double& wavefronts = loads ? c.shared_load_wavefronts : c.shared_store_wavefronts;
  const double fewest = loads ? c.shared_load_fewest_wavefronts : c.shared_store_fewest_wavefronts;
  const double requests = loads ? c.shared_load_requests : c.shared_store_requests;
  const WarpSample* sample = line.sample(kind);
  if (sample == nullptr || wavefronts < 1.25 * fewest ||
      wavefronts - fewest < 0.05 * inquiry.total.shared_wavefronts())
    return;

  const auto [first, second] = clashing_lanes(*sample);
  const int width = static_cast<int>(inquiry.launch.block[0]);
  const bool two_rows = (32 * sample->warp + first) / width != (32 * sample->warp + second) / width;
  const int64_t apart =
      std::abs(sample->offsets[second] / kBankBytes - sample->offsets[first] / kBankBytes);
  std::string evidence =
      fmt::format("{} wavefronts a {}, where {} would do", figure(wavefronts / requests),
                  loads ? "load" : "store", figure(fewest / requests));
  if (first != second) {
    evidence += fmt::format(
        ": lanes {} and {} both hit bank {}, because their places in {} are {} words apart, which "
        "is a multiple of 32",
        first, second, sample->offsets[first] / kBankBytes % kBanks, sample->array, apart);
  }
  evidence +=
      two_rows
          ? fmt::format(". They are in different rows of a block that is {} threads wide.", width)
          : ".";
  inquiry.charge(
      line, wavefronts - fewest,
      two_rows ? "bank conflicts: two rows of the block on the same banks" : "bank conflicts",
      evidence,
      two_rows ? "Make the block 32 threads wide, or pad the tile so that a warp's rows fall on "
                 "different banks."
               : "Pad each row of the tile by one element, or let neighbouring lanes take "
                 "neighbouring words.");
  wavefronts = fewest;
}

void bank_conflicts(Inquiry& inquiry) {
  for (LineProfile& line : inquiry.launch.lines) {
    examine_banks(inquiry, line, Kind::SharedLoad);
    examine_banks(inquiry, line, Kind::SharedStore);
  }
}

// How often a byte of the tile is read.
double reuse_of(const Counters& total) {
  return total.shared_load_lane_bytes / std::max(total.shared_store_lane_bytes, 1.0);
}

void shared_loads(Inquiry& inquiry) {
  constexpr double kKept =
      0.55;  // of the loads, if two neighbouring outputs share all but their ends
  const Counters& total = inquiry.total;
  const double arithmetic =
      total.float_instructions + total.double_instructions + total.multiply_instructions;
  if (reuse_of(total) < 4 || total.shared_load_fewest_wavefronts < 0.2 * arithmetic ||
      total.global_store_requests == 0)
    return;
  const bool single = total.global_store_requests <= 1.05 * inquiry.warps();
  inquiry.charge(inquiry.line_with_most(&C::shared_load_wavefronts), 1,
                 single ? "one output a thread, so a shared load for every tap"
                        : "a shared load for every tap",
                 fmt::format("{} shared loads for each store of a result. Each byte of the tile is "
                             "read {} times over, since no thread keeps what it read.",
                             figure(total.shared_load_requests / total.global_store_requests),
                             figure(reuse_of(total))),
                 "Make several neighbouring outputs in one thread: load a value once, into a "
                 "register, and add it to every sum that needs it.");
  for (LineProfile& line : inquiry.launch.lines)
    line.counters.instructions -= (1 - kKept) * line.counters.shared_load_requests;
  inquiry.scale_all(kKept, {&C::shared_load_wavefronts, &C::shared_load_requests});
  if (!single) return;
  inquiry.trim_overhead(0.6);
  inquiry.scale_all(0.4, {&C::round_trips});
  inquiry.scale_grid(0.25);
}

// Without the tile, each tap is a global load that hits L1, and a test of the border.
void costly_tile(Inquiry& inquiry) {
  constexpr double kInstructionsATap = 2.5;
  constexpr double kInstructionsForIndices = 15;
  const Counters& total = inquiry.total;
  const double instead =
      kInstructionsATap * total.shared_load_requests + kInstructionsForIndices * inquiry.warps();
  const bool one_tile =
      total.barriers > 0 &&
      std::max(total.barriers, total.global_store_requests) <= 1.05 * inquiry.warps();
  if (!one_tile || reuse_of(total) < 2 || total.staging_instructions < 1.2 * instead ||
      total.shared_load_lane_bytes > 4 * 32 * total.shared_load_requests)
    return;
  inquiry.charge(inquiry.line_with_most(&C::shared_store_requests), 1,
                 "a tile that costs more than it saves",
                 fmt::format("Filling the tile takes {} instructions a thread and a barrier, to "
                             "replace {} loads that the L1 cache would have served about as fast.",
                             figure(total.staging_instructions / inquiry.warps()),
                             figure(total.shared_load_requests / inquiry.warps())),
                 "With so little reuse, read global memory directly, or make each thread do more "
                 "for the same filling.");
  for (LineProfile& line : inquiry.launch.lines) {
    Counters& c = line.counters;
    if (c.instructions == 0) continue;
    const double kept =
        1 - c.staging_instructions / c.instructions * (1 - instead / total.staging_instructions);
    scale(c, kept,
          {&C::instructions, &C::logic_instructions, &C::multiply_instructions, &C::chain_cycles});
    scale(c, 0, {&C::shared_store_wavefronts, &C::global_load_wavefronts});
  }
  inquiry.scale_all(std::min(1.0, inquiry.launch.blocks() / total.round_trips), {&C::round_trips});
}

void constant_replays(Inquiry& inquiry) {
  for (LineProfile& line : inquiry.launch.lines) {
    Counters& c = line.counters;
    const WarpSample* sample = line.sample(Kind::Constant);
    if (sample == nullptr || c.constant_replays < c.constant_requests) continue;
    inquiry.charge(line, c.constant_replays, "constant reads that serialise",
                   fmt::format("The lanes of a warp ask for {} different places in {}, and "
                               "constant memory serves one at a time.",
                               figure(1 + c.constant_replays / c.constant_requests), sample->array),
                   "Keep constant memory for values that every lane reads together. Put this table "
                   "in shared or global memory.");
    c.constant_replays = 0;
  }
}

void local_memory(Inquiry& inquiry) {
  for (LineProfile& line : inquiry.launch.lines) {
    Counters& c = line.counters;
    if (c.local_requests <= 0.02 * inquiry.total.memory_requests()) continue;
    inquiry.charge(
        line, c.local_sectors, "an array in local memory",
        fmt::format("A thread makes {} accesses here to an array of its own. Registers cannot be "
                    "indexed at run time, so the array lives in cached global memory.",
                    figure(c.local_requests / inquiry.warps())),
        "Index it by constants only, with #pragma unroll and a fixed size, or move it to shared "
        "memory.");
    c.instructions -= c.local_requests;
    scale(c, 0, {&C::local_requests, &C::local_sectors});
    c.chain_cycles /= 2;
  }
}

}  // namespace

std::vector<Suspect> on_chip_suspects() {
  return {{"bank-conflicts", bank_conflicts, true},
          {"shared-loads", shared_loads, false},
          {"costly-tile", costly_tile, true},
          {"constant-replays", constant_replays, true},
          {"local-memory", local_memory, true}};
}

}  // namespace warplab
