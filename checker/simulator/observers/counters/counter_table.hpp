// Where the counting observers of one host thread write. All sums are of whole numbers, and the
// choice of samples is by rank, so the result does not depend on which thread ran which block.
#pragma once

#include <bitset>
#include <unordered_map>

#include "model/gpu/profile.hpp"
#include "simulator/machine/block.hpp"
#include "simulator/ptx/fat_binary.hpp"

namespace warplab::sim {

// How evenly the work is shared.
struct WorkSpread {
  uint64_t ops = 0;
  uint64_t first_warp_ops = 0;  // of each block
  uint64_t most_block_ops = 0;
  uint64_t most_warp_ops = 0;
  Warp::LoopTurns longest_warp;
  double longest_warps_sectors = 0;  // that it loads from L2

  void add_warp(uint64_t its_ops, const Warp::LoopTurns& turns, double sectors) {
    auto longest = std::tie(most_warp_ops, longest_warp, longest_warps_sectors);
    if (std::tie(its_ops, turns, sectors) > longest) longest = std::tie(its_ops, turns, sectors);
  }
  void add(const WorkSpread& other) {
    ops += other.ops;
    first_warp_ops += other.first_warp_ops;
    most_block_ops = std::max(most_block_ops, other.most_block_ops);
    add_warp(other.most_warp_ops, other.longest_warp, other.longest_warps_sectors);
  }
};

// The time for which global atomics keep each slice of the L2 cache, and each sector, busy. Adding
// floats to one address takes five steps. Sectors that are far apart share an entry.
struct AtomicSteps {
  std::array<uint64_t, 64> of_slices{};
  std::array<uint64_t, 256> of_sectors{};

  void add(const AtomicSteps& other) {
    for (size_t i = 0; i < of_slices.size(); ++i) of_slices[i] += other.of_slices[i];
    for (size_t i = 0; i < of_sectors.size(); ++i) of_sectors[i] += other.of_sectors[i];
  }
  double most_turns() const {
    return static_cast<double>(std::max(*std::max_element(of_slices.begin(), of_slices.end()),
                                        *std::max_element(of_sectors.begin(), of_sectors.end()))) /
           5;
  }
};

struct CounterTable {
  struct Line {
    Counters counters;
    std::array<WarpSample, WarpSample::kKinds> samples;
    std::array<Region*, WarpSample::kKinds> regions{};
  };

  explicit CounterTable(const Program& program)
      : lines(program.sites.size()), waits(program.ops.size()), kernel_site(program.kernel_site) {}

  Line& line(Warp& warp, const Op& op) { return lines[warp.site_of(op)]; }
  double& waits_at(Warp& warp, const Op& op) {
    return waits[&op - warp.block().program().ops.data()];
  }

  // The line's sample of that kind, for the caller to finish, if this request outranks it.
  WarpSample* offer(Warp& warp, const Op& op, WarpSample::Kind kind, int cost, Mask lanes,
                    Region* region) {
    Line& own = line(warp, op);
    WarpSample& sample = own.samples[static_cast<size_t>(kind)];

    if (rank(cost, lanes, warp.block().index()) <= rank(sample.cost, sample.lanes, sample.block))
      return nullptr;
    sample = {kind, cost, warp.block().index(), warp.index(), lanes};
    own.regions[static_cast<size_t>(kind)] = region;
    return &sample;
  }

  // The fullest warp, then the costliest, then the earliest.
  static std::tuple<int, int, uint64_t> rank(int cost, Mask lanes, uint64_t block) {
    return {lane_count(lanes), cost, ~block};
  }

  std::vector<Line> lines;    // for each site
  std::vector<double> waits;  // for each op: its requests that went past the L1 cache
  Site kernel_site;
  WorkSpread spread;
  std::map<uint64_t, AtomicSteps> atomic_steps;  // for each wave of blocks
};

// Which parts of global memory a launch touched.
struct FootprintPage {
  static constexpr uint64_t kSize = 64 << 10;
  static constexpr uint64_t kBurst = 64;  // bytes that DRAM moves at a time
  enum Use : uint8_t { Read, Written, Atomic, Uses };

  std::array<std::array<std::atomic<uint64_t>, kSize / kBurst / 64>, Uses> bursts{};
};
using Footprint = PageTable<FootprintPage, FootprintPage::kSize>;

// The flags that a launch's blocks have set. Such blocks never run on several host threads.
struct BlockChain {
  struct Flag {
    uint64_t block;
    uint64_t handovers;  // that had to happen before that block could publish anything
  };
  std::unordered_map<uint64_t, Flag> flags;  // by address
  uint64_t longest = 0;
};

// The first line that read each region.
using Readers = std::map<Region*, Site>;

std::unique_ptr<Observer> make_global_counter(const Block& block, CounterTable& table,
                                              Footprint& footprint, Readers* readers);
std::unique_ptr<Observer> make_handover_counter(const Block& block, CounterTable& table,
                                                BlockChain& chain);
// Shared, constant and local memory, and branches.
std::unique_ptr<Observer> make_on_chip_counter(CounterTable& table);

// Adds what follows from how often each op ran.
void count_instructions(const Program& program, const std::vector<OpCount>& op_counts,
                        CounterTable& table);
int spilled_bytes(const Program& program, const ptx::Resources& resources);
void count_spills(const Program& program, const ptx::Resources& resources,
                  const std::vector<OpCount>& op_counts, CounterTable& table);
// The instructions and the chain of the longest warp, in the counters of those names.
Counters longest_warp_chain(const Program& program, const std::vector<OpCount>& op_counts,
                            const CounterTable& table);
void count_latency(const Launch& launch, const std::vector<OpCount>& op_counts,
                   CounterTable& table);

}  // namespace warplab::sim
