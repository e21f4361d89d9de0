#include "model/gpu/estimate.hpp"
#include "model/gpu/banks.hpp"

#include <algorithm>
#include <cmath>

namespace warplab {
namespace {

// The shape of the model, fitted once on an H100 for all kernels. docs/estimate.md says how.
constexpr double kChipOverlap = 3;  // the exponents of the two soft maxima
constexpr double kOuterOverlap = 6;
constexpr double kL2LeftDirty = 0.25;  // the share of L2 that is not yet written back at the end
constexpr double kL2LoadShare = 0.4;   // of the probe's cost, as neighbouring blocks share an L1
constexpr double kTagCycles = 0.3;     // of a global request, on top of its wavefronts
constexpr double kBlockStartCycles = 800;
constexpr double kChainStretch = 1.6;
constexpr double kCyclesToIssue = 1.75;    // for one warp by itself
constexpr double kCyclesPerSector = 4;     // likewise
constexpr double kLongWarpFromDram = 0.5;  // the share of its trips
constexpr double kQueueing = 0.33;
// The trips to L2 that a block makes to see a flag, load, store, fence and set the next flag.
constexpr double kTripsPerHandover = 5;

constexpr double kSchedulers = 4;
constexpr double kSpillLoadCycles = 4.5;  // of L1, since many of them miss it
constexpr double kScatteredBytes =
    112;  // that DRAM could move in order, in the time of one random access

// Limits that are close to each other cost more than either, since they never overlap fully.
double soft_maximum(std::initializer_list<double> times, double exponent) {
  double sum = 0;
  for (const double time : times) sum += std::pow(time, exponent);
  return std::pow(sum, 1 / exponent);
}

double dram_us(double read, double written, const DeviceProfile& device) {
  return (read + std::max(0.0, written - kL2LeftDirty * device.spec.l2_bytes)) /
         device.dram_bytes_per_us;
}

// Scattered accesses and spills go to DRAM more than once, when they do not fit in L2.
double launch_dram_us(const LaunchProfile& launch, const Counters& c, double resident_blocks,
                      const DeviceProfile& device) {
  const double spilled = resident_blocks * launch.threads_per_block() * launch.spilled_bytes;
  const double spill_misses =
      spilled > 0 ? std::max(0.0, 1 - device.spec.l2_bytes / spilled) * kLineBytes : 0;
  const double scattered_stores = c.scattered_store_misses * kScatteredBytes;
  return dram_us(
      std::max(launch.dram_read_bytes,
               c.scattered_load_misses * kScatteredBytes + scattered_stores) +
          spill_misses * c.spill_loads,
      std::max(launch.dram_write_bytes, scattered_stores) + spill_misses * c.spill_stores, device);
}

double l2_us(const Counters& c, const DeviceProfile& device) {
  return std::max(kL2LoadShare * c.l2_load_sectors / device.l2_load_sectors_per_us,
                  c.l2_load_requests / device.l2_load_requests_per_us) +
         std::max((c.global_store_sectors + c.local_sectors / 4 + 4 * c.spill_stores) /
                      device.l2_store_sectors_per_us,
                  c.l2_store_requests / device.l2_store_requests_per_us);
}

double issue_cycles(const Counters& c, const DeviceProfile& device) {
  return std::max(
      {(c.instructions + c.spill_loads + c.spill_stores) / kSchedulers,
       c.tensor_products * device.tensor_cycles, c.logic_instructions * device.logic_cycles,
       c.multiply_instructions * device.multiply_cycles, c.float_instructions * device.float_cycles,
       c.double_instructions * device.double_cycles,
       c.special_instructions * device.special_cycles +
           c.double_conversions * device.double_conversion_cycles,
       c.constant_replays * device.constant_cycles});
}

// From a warp's start to its end, with nothing else in its way.
double warp_cycles(const WarpChain& warp, double from_dram, const DeviceProfile& device) {
  const double trip =
      from_dram * device.dram_latency_cycles + (1 - from_dram) * device.l2_latency_cycles;
  return kBlockStartCycles + warp.round_trips * trip + kChainStretch * warp.cycles +
         kCyclesToIssue * warp.instructions + kCyclesPerSector * warp.l2_sectors;
}

}  // namespace

const char* name_of(Limit limit) {
  constexpr std::array kNames{"dram",    "l2",         "l1",      "issue",  "texture",
                              "atomics", "block-rate", "latency", "launch", "copies"};
  return kNames.at(static_cast<size_t>(limit));
}

Limit Estimate::binding() const {
  return static_cast<Limit>(std::max_element(limit_us.begin(), limit_us.end()) - limit_us.begin());
}

Residency residency_of(const LaunchProfile& launch, const DeviceProfile& device) {
  const Occupancy fit = occupancy_of(
      device.spec, {launch.threads_per_block(), launch.registers, launch.shared_bytes});
  const int blocks = std::max(fit.blocks, 1);
  return {blocks, 32.0 * blocks * launch.warps_per_block() / device.spec.threads_per_multiprocessor,
          fit.limited_by};
}

Estimate estimate(const LaunchProfile& launch, const DeviceProfile& device) {
  const Counters c = launch.total();
  // The multiprocessor that gets the most blocks is the last to finish.
  const double own_blocks = std::ceil(launch.blocks() / device.spec.multiprocessors);
  const double share = own_blocks / launch.blocks();
  const double us_per_cycle = share / device.clock_mhz;
  const double resident = std::min<double>(residency_of(launch, device).blocks, own_blocks);
  const double waves = own_blocks / resident;

  const double dram = launch_dram_us(
      launch, c, std::min(launch.blocks(), resident * device.spec.multiprocessors), device);
  const double l2 = l2_us(c, device) * share * device.spec.multiprocessors;
  const double l1 =
      (c.l1_wavefronts() + kTagCycles * c.global_requests() + kSpillLoadCycles * c.spill_loads) *
      us_per_cycle;
  const double issue = issue_cycles(c, device) * us_per_cycle *
                       std::max(1.0, kSchedulers / (resident * launch.warps_per_block()));
  const double texture = c.texture_requests * device.texture_cycles * us_per_cycle;
  const double atomics = launch.atomic_turns / device.atomics_per_us;
  const double block_rate = launch.blocks() / device.blocks_per_us;
  const double busy = soft_maximum({l2, l1, issue, texture}, kChipOverlap);
  // Float arithmetic can issue in every cycle, and any waits between it are in the chain already.
  const double instructions = c.instructions - c.float_instructions * (1 - 1 / kCyclesToIssue);
  const WarpChain usual{instructions / launch.warps_per_block() / launch.blocks(),
                        c.round_trips / launch.blocks(), c.chain_cycles / launch.blocks()};
  // The first wave finds L2 cold.
  const double from_dram =
      std::clamp(launch.dram_read_bytes / 32 / std::max(c.l2_load_sectors, 1.0), 1 / waves, 1.0);
  double latency = warp_cycles(usual, from_dram, device) * waves / device.clock_mhz +
                   kQueueing * busy / resident;
  // The launch cannot end before its longest warp does, or its busiest block.
  if (launch.busiest_warp >= kUnequal)
    latency = std::max(
        latency, warp_cycles(launch.longest_warp, kLongWarpFromDram, device) / device.clock_mhz);
  if (launch.busiest_block >= kUnequal)
    latency = std::max(latency, busy / own_blocks * launch.busiest_block);
  latency = std::max(latency,
                     c.handovers * kTripsPerHandover * device.l2_latency_cycles / device.clock_mhz);

  const double chip = soft_maximum({busy, latency}, kChipOverlap);
  return {device.launch_us + soft_maximum({chip, dram, block_rate, atomics}, kOuterOverlap),
          {dram, l2, l1, issue, texture, atomics, block_rate, latency, device.launch_us}};
}

double arithmetic_floor_us(double operations, const DeviceProfile& device) {
  const double warp_instructions = operations / 2 / 32;
  return device.launch_us +
         warp_instructions * device.float_cycles / device.spec.multiprocessors / device.clock_mhz;
}

double tensor_floor_us(double operations, const DeviceProfile& device) {
  const double products = operations / (2 * 16 * 8 * 16);
  return device.launch_us +
         products * device.tensor_cycles / device.spec.multiprocessors / device.clock_mhz;
}

double floor_estimate_us(double bytes_read, double bytes_written, const DeviceProfile& device) {
  const double stores = bytes_written / 32 / device.l2_store_sectors_per_us;
  const double first_load = bytes_read > 0 ? device.dram_latency_cycles : 0;
  return device.launch_us + std::max({dram_us(bytes_read, bytes_written, device), stores,
                                      (kBlockStartCycles + first_load) / device.clock_mhz});
}

Estimate estimate(const Profiles& launches, const DeviceProfile& device) {
  Estimate sum;
  for (const LaunchProfile& launch : launches) {
    const Estimate one = estimate(launch, device);
    const double later_launches = launch.launches - (&launch == &launches.front() ? 1 : 0);
    sum.time_us +=
        launch.launches * one.time_us - later_launches * (device.launch_us - device.next_launch_us);
    for (size_t i = 0; i < kLimits; ++i) sum.limit_us[i] += launch.launches * one.limit_us[i];
    sum.time_us += launch.copies_us;
    sum.limit_us[static_cast<size_t>(Limit::Copies)] += launch.copies_us;
  }
  return sum;
}

}  // namespace warplab
