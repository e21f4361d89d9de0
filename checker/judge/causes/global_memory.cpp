// Causes in the way that a kernel reads and writes global memory and textures.
#include <algorithm>
#include <cmath>
#include <tuple>

#include "judge/causes/what_if.hpp"
#include "model/gpu/banks.hpp"

namespace warplab {
namespace {

using C = Counters;
using Kind = WarpSample::Kind;

// What the sectors would be if the line's lanes were side by side.
void pack_loads(Counters& c) {
  c.global_load_sectors = std::max(c.global_load_requests, c.global_load_bytes / kSectorBytes);
  c.global_load_wavefronts = std::max(c.global_load_requests, c.global_load_bytes / kLineBytes);
  c.l2_load_sectors = std::min(c.l2_load_sectors, c.global_load_sectors);
  c.l2_load_requests = std::min(c.l2_load_requests, c.global_load_wavefronts);
}

void pack_stores(Counters& c) {
  c.global_store_sectors = std::max(c.global_store_requests, c.global_store_bytes / kSectorBytes);
  c.l2_store_requests = c.global_store_wavefronts =
      std::max(c.global_store_requests, c.global_store_bytes / kLineBytes);
}

// Whether about as many bytes go the other way, with the lanes side by side. Swapping the axes
// would then only move the fault.
bool opposite_access_is_coalesced(const LaunchProfile& launch, Kind kind, double bytes) {
  const bool loads = kind == Kind::GlobalLoad;
  return std::any_of(launch.lines.begin(), launch.lines.end(), [&](const LineProfile& line) {
    const WarpSample* sample = line.sample(loads ? Kind::GlobalStore : Kind::GlobalLoad);
    const Counters& c = line.counters;
    return sample != nullptr && stride_of(*sample).bytes == sample->size &&
           (loads ? c.global_store_bytes : c.global_load_bytes) >= bytes / 2;
  });
}

void examine_order(WhatIf& what_if, LineProfile& line, Kind kind) {
  const WarpSample* sample = line.sample(kind);
  if (sample == nullptr) return;
  Counters& c = line.counters;
  const bool loads = kind == Kind::GlobalLoad;
  const double requests = loads ? c.global_load_requests : c.global_store_requests;
  const double sectors = loads ? c.global_load_sectors : c.global_store_sectors;
  const double bytes = loads ? c.global_load_bytes : c.global_store_bytes;
  const double fewest = std::max(requests, bytes / kSectorBytes);
  const LaneStride stride = stride_of(*sample);
  if (sectors < 1.9 * fewest || stride.bytes < std::max(2 * sample->size, 8)) return;
  // Loads that share their sectors with the next load cost L1 a little, and L2 nothing.
  if (loads && c.global_load_wavefronts < 4 * requests && c.l2_load_sectors < 1.5 * fewest) return;

  using Pattern = cause::Uncoalesced::Pattern;
  Pattern if_regular = stride.bytes >= kLineBytes ? Pattern::WrongAxis : Pattern::Gaps;
  if (if_regular == Pattern::WrongAxis && opposite_access_is_coalesced(what_if.launch, kind, bytes))
    if_regular = Pattern::Transposed;
  const bool whole_rows = sample->pitch > 0 && stride.bytes % sample->pitch == 0;
  // A store holds the L2 cache for twice as long as a load.
  what_if.blame(line, (sectors - fewest) * (loads ? 1 : 2),
                cause::Uncoalesced{loads ? AccessType::Read : AccessType::Write,
                                   stride.regular ? if_regular : Pattern::Scattered, sample->array,
                                   sectors / requests, bytes / requests, stride.bytes,
                                   whole_rows ? stride.bytes / sample->pitch : 0,
                                   loads ? 0 : c.global_store_partial_sectors / sectors},
                sample);
  (loads ? pack_loads : pack_stores)(c);
}

void uncoalesced(WhatIf& what_if) {
  for (LineProfile& line : what_if.launch.lines) {
    examine_order(what_if, line, Kind::GlobalLoad);
    examine_order(what_if, line, Kind::GlobalStore);
  }
}

// Unlike the gaps of `uncoalesced`, these bytes are used by no other instruction either.
void unused_bytes(WhatIf& what_if) {
  constexpr double kFewestWasted = 16 << 10;
  LaunchProfile& launch = what_if.launch;
  const Traffic used = used_bytes(launch);
  for (const Kind kind : {Kind::GlobalLoad, Kind::GlobalStore}) {
    const bool loads = kind == Kind::GlobalLoad;
    const double moved = loads ? launch.dram_read_bytes : launch.dram_write_bytes;
    const double needed = loads ? used.read : used.written;
    if (moved < 1.4 * needed || moved - needed < kFewestWasted) continue;
    for (LineProfile& line : launch.lines) {
      const WarpSample* sample = line.sample(kind);
      if (sample == nullptr) continue;
      Counters& c = line.counters;
      const double sector_bytes =
          kSectorBytes * (loads ? c.global_load_sectors : c.global_store_sectors);
      const double bytes = loads ? c.global_load_bytes : c.global_store_bytes;
      const LaneStride stride = stride_of(*sample);
      if (sector_bytes < 1.9 * bytes || stride.bytes <= sample->size) continue;
      what_if.blame(
          line, sector_bytes - bytes,
          cause::UnusedBytes{loads ? AccessType::Read : AccessType::Write, sample->array,
                             bytes / sector_bytes, sample->size, stride.regular ? stride.bytes : 0},
          sample);
      (loads ? pack_loads : pack_stores)(c);
    }
  }
  std::tie(launch.dram_read_bytes, launch.dram_write_bytes) = std::tie(used.read, used.written);
}

// Four elements per access also means a quarter of the threads.
void narrow_accesses(WhatIf& what_if) {
  const Counters& total = what_if.total;
  const bool short_lived =
      total.barriers == 0 && total.idle_blocks < 0.4 * what_if.launch.blocks() &&
      total.global_requests() <= 8 * what_if.warps() &&
      (what_if.is_near_limit(Limit::Latency) || what_if.is_near_limit(Limit::BlockRate));
  double widened = 0;
  for (LineProfile& line : what_if.launch.lines) {
    Counters& c = line.counters;
    for (const Kind kind : {Kind::GlobalLoad, Kind::GlobalStore}) {
      const WarpSample* sample = line.sample(kind);
      if (sample == nullptr || sample->size > (short_lived ? 4 : 2)) continue;
      const LaneStride stride = stride_of(*sample);
      if (stride.bytes == 0 || stride.bytes > 4) continue;
      const bool loads = kind == Kind::GlobalLoad;
      double& requests = loads ? c.global_load_requests : c.global_store_requests;
      const double bytes =
          (loads ? c.global_load_lane_bytes : c.global_store_lane_bytes) / requests;
      what_if.blame(
          line, requests,
          cause::NarrowAccesses{loads ? AccessType::Read : AccessType::Write, sample->array,
                                sample->size, requests / what_if.warps(), bytes},
          sample);
      widened += requests;
      c.instructions -= 0.75 * requests;
      requests /= 4;
      (loads ? pack_loads : pack_stores)(c);
    }
  }
  if (widened < total.memory_requests() / 4) return;
  what_if.trim_overhead(0.5);
  what_if.scale_all(0.25, {&C::round_trips});
  what_if.scale_grid(0.25);
}

cause::RepeatedLoads::Fix fix_for_repeated_loads(const WhatIf& what_if) {
  using Fix = cause::RepeatedLoads::Fix;
  constexpr double kBytesOfOneFragment = 32;  // per lane
  const Counters& total = what_if.total;
  const double stored_bytes = total.global_store_lane_bytes / what_if.warps() / 32;
  if (total.tensor_products > 0 && stored_bytes <= kBytesOfOneFragment) return Fix::MoreFragments;
  if (total.global_store_requests <= 1.05 * what_if.warps() && stored_bytes <= 8)
    return Fix::SeveralOutputs;
  return total.shared_load_requests == 0 ? Fix::SharedTile : Fix::ShareBetweenOutputs;
}

void repeated_loads(WhatIf& what_if) {
  const double times =
      what_if.total.global_load_lane_bytes / std::max(what_if.launch.dram_read_bytes, 1.0);
  if (times < 4 || what_if.total.global_load_bytes < 3 * what_if.launch.dram_read_bytes ||
      what_if.total.shared_load_requests > what_if.total.global_load_requests)
    return;
  const bool loads_fill_l2 = what_if.is_near_limit(Limit::L2) &&
                             what_if.total.l2_load_sectors > what_if.total.global_store_sectors;
  if (!what_if.is_near_limit(Limit::L1) && !loads_fill_l2) return;
  what_if.blame(what_if.line_with_most(&C::global_load_wavefronts), 1,
                cause::RepeatedLoads{fix_for_repeated_loads(what_if), times});
  for (LineProfile& line : what_if.launch.lines)
    line.counters.instructions -= line.counters.global_load_requests * 2 / 3;
  what_if.scale_all(1.0 / 3, {&C::global_load_requests, &C::global_load_wavefronts,
                              &C::l2_load_requests, &C::l2_load_sectors});
}

void extra_passes(WhatIf& what_if) {
  const double times = what_if.traffic_over_floor;
  if (times < 1.5) return;
  what_if.blame(what_if.line_with_most(&C::global_store_sectors), 1, cause::ExtraPasses{times});
  what_if.launch.dram_read_bytes /= times;
  what_if.launch.dram_write_bytes /= times;
  what_if.scale_all(1 / times, {&C::l2_load_sectors, &C::l2_load_requests, &C::l2_store_requests,
                                &C::global_store_sectors, &C::global_load_wavefronts,
                                &C::global_store_wavefronts, &C::round_trips});
}

bool mixes_by_hand(const Counters& total) {
  return total.texture_neighbour_fetches > 0.6 * total.texture_fetches;
}

void point_fetches(WhatIf& what_if) {
  if (!mixes_by_hand(what_if.total)) return;
  for (LineProfile& line : what_if.launch.lines) {
    if (line.counters.texture_neighbour_fetches == 0) continue;
    what_if.blame(line, line.counters.texture_neighbour_fetches,
                  cause::PointFetches{what_if.total.texture_requests / what_if.warps()});
  }
  for (LineProfile& line : what_if.launch.lines)
    line.counters.instructions -=
        0.75 * (line.counters.float_instructions + line.counters.texture_requests);
  what_if.scale_all(0.25, {&C::texture_requests, &C::float_instructions});
  what_if.trim_overhead(0.3);
}

void texture_rate(WhatIf& what_if) {
  if (!what_if.is_near_limit(Limit::Texture) || mixes_by_hand(what_if.total)) return;
  const DeviceProfile& device = what_if.device;
  what_if.blame(what_if.line_with_most(&C::texture_requests), 1,
                cause::TextureRate{what_if.total.texture_requests / what_if.warps(),
                                   device.spec.multiprocessors, 32 / device.texture_cycles,
                                   what_if.limit_us(Limit::Texture)});
  what_if.scale_all(0.25, {&C::texture_requests});
}

cause::ContendedAtomics::Fix fix_for_atomics(const WhatIf& what_if) {
  using Fix = cause::ContendedAtomics::Fix;
  const LaunchProfile& launch = what_if.launch;
  if (launch.atomic_lines * kLineBytes > what_if.device.spec.shared_bytes_per_block)
    return Fix::CombineNeighbours;
  const bool combines_already =
      what_if.total.shared_other_wavefronts > 0 ||
      (launch.warps_per_block() > 1 && what_if.total.atomic_requests <= 1.05 * launch.blocks());
  if (combines_already) return Fix::FewerBlocks;
  return launch.atomic_lines > 1 ? Fix::CopyPerBlock : Fix::OnePerBlock;
}

void contended_atomics(WhatIf& what_if) {
  if (!what_if.is_near_limit(Limit::Atomics)) return;
  what_if.blame(what_if.line_with_most(&C::atomic_rounds), 1,
                cause::ContendedAtomics{fix_for_atomics(what_if), what_if.total.atomic_rounds,
                                        what_if.launch.atomic_lines});
  const double fewest = what_if.launch.blocks() * what_if.launch.atomic_lines;
  what_if.launch.atomic_turns *= std::min(0.125, fewest / what_if.total.atomic_rounds);
}

}  // namespace

std::vector<CauseRule> global_memory_rules() {
  return {{CauseKind::Uncoalesced, uncoalesced, CauseRule::Shown::Always},
          {CauseKind::UnusedBytes, unused_bytes, CauseRule::Shown::Always},
          {CauseKind::NarrowAccesses, narrow_accesses},
          {CauseKind::RepeatedLoads, repeated_loads},
          {CauseKind::ExtraPasses, extra_passes},
          {CauseKind::PointFetches, point_fetches, CauseRule::Shown::Always},
          {CauseKind::TextureRate, texture_rate},
          {CauseKind::Atomics, contended_atomics}};
}

}  // namespace warplab
