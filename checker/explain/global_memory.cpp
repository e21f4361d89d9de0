// Suspects in the way that a kernel reads and writes global memory and textures.
#include <algorithm>
#include <cmath>

#include "analysis/banks.hpp"
#include "explain/inquiry.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

using C = Counters;
using Kind = WarpSample::Kind;

// The distance in bytes between most neighbouring lanes of a sample, and whether most agree on it.
struct Stride {
  int64_t bytes = 0;
  bool regular = false;
};

Stride stride_of(const WarpSample& sample) {
  std::vector<int64_t> steps;
  for (int lane = 1; lane < 32; ++lane) {
    if (sample.has(lane) && sample.has(lane - 1))
      steps.push_back(std::abs(sample.offsets[lane] - sample.offsets[lane - 1]));
  }
  if (steps.empty()) return {};
  std::sort(steps.begin(), steps.end());
  const int64_t median = steps[steps.size() / 2];
  return {median,
          2 * static_cast<size_t>(std::count(steps.begin(), steps.end(), median)) > steps.size()};
}

std::string stride_words(const WarpSample& sample, Stride stride) {
  if (!stride.regular) return fmt::format("neighbouring lanes are scattered over {}", sample.array);
  if (sample.pitch > 0 && stride.bytes % sample.pitch == 0) {
    return fmt::format("neighbouring lanes are {} of {} apart ({} bytes)",
                       counted(stride.bytes / sample.pitch, "row"), sample.array, stride.bytes);
  }
  return fmt::format("neighbouring lanes are {} bytes apart in {}", stride.bytes, sample.array);
}

// What the sectors would be, were the line's lanes side by side.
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

void examine_order(Inquiry& inquiry, LineProfile& line, Kind kind) {
  const WarpSample* sample = line.sample(kind);
  if (sample == nullptr) return;
  Counters& c = line.counters;
  const bool loads = kind == Kind::GlobalLoad;
  const double requests = loads ? c.global_load_requests : c.global_store_requests;
  const double sectors = loads ? c.global_load_sectors : c.global_store_sectors;
  const double bytes = loads ? c.global_load_bytes : c.global_store_bytes;
  const double fewest = std::max(requests, bytes / kSectorBytes);
  const Stride stride = stride_of(*sample);
  if (sectors < 1.9 * fewest || stride.bytes < std::max(2 * sample->size, 8)) return;
  // Loads that share their sectors with the next load cost L1 a little, and L2 nothing.
  if (loads && c.global_load_wavefronts < 4 * requests && c.l2_load_sectors < 1.5 * fewest) return;

  std::string evidence =
      fmt::format("A warp's {} moves {} sectors of 32 bytes to use {} bytes, because {}.",
                  loads ? "load" : "store", figure(sectors / requests), figure(bytes / requests),
                  stride_words(*sample, stride));
  if (!loads)
    evidence += fmt::format(" {:.0f}% of those sectors are only partly written.",
                            100 * c.global_store_partial_sectors / sectors);
  const bool wrong_axis = stride.regular && stride.bytes >= kLineBytes;
  const char* title = stride.regular ? "gaps between the lanes' elements" : "scattered accesses";
  const char* cure =
      stride.regular
          ? "Give neighbouring lanes neighbouring elements: keep each field in an array of its "
            "own, and step loops by the number of threads."
          : "Let the lanes of a warp share one row or record, so that they touch the same sectors.";
  // A store holds the L2 cache for twice as long as a load.
  inquiry.charge(line, (sectors - fewest) * (loads ? 1 : 2),
                 wrong_axis ? "lanes along the wrong axis" : title, evidence,
                 wrong_axis ? "Let threadIdx.x run along the fastest dimension. Where loads and "
                              "stores need different axes, turn the data round in a shared tile."
                            : cure);
  (loads ? pack_loads : pack_stores)(c);
}

void uncoalesced(Inquiry& inquiry) {
  for (LineProfile& line : inquiry.launch.lines) {
    examine_order(inquiry, line, Kind::GlobalLoad);
    examine_order(inquiry, line, Kind::GlobalStore);
  }
}

// Four elements an access also means a quarter of the threads.
void narrow_accesses(Inquiry& inquiry) {
  const Counters& total = inquiry.total;
  const bool short_lived = total.barriers == 0 &&
                           total.idle_blocks < 0.4 * inquiry.launch.blocks() &&
                           total.global_requests() <= 8 * inquiry.warps() &&
                           (inquiry.presses(Limit::Latency) || inquiry.presses(Limit::BlockRate));
  double widened = 0;
  for (LineProfile& line : inquiry.launch.lines) {
    Counters& c = line.counters;
    for (const Kind kind : {Kind::GlobalLoad, Kind::GlobalStore}) {
      const WarpSample* sample = line.sample(kind);
      if (sample == nullptr || sample->size > (short_lived ? 4 : 2)) continue;
      const Stride stride = stride_of(*sample);
      if (stride.bytes == 0 || stride.bytes > 4) continue;
      const bool loads = kind == Kind::GlobalLoad;
      double& requests = loads ? c.global_load_requests : c.global_store_requests;
      const double bytes =
          (loads ? c.global_load_lane_bytes : c.global_store_lane_bytes) / requests;
      const char* verb = loads ? "load" : "store";
      inquiry.charge(line, requests,
                     sample->size == 1 ? fmt::format("byte-wide {}s", verb)
                                       : fmt::format("{}s of only {} bytes", verb, sample->size),
                     fmt::format("A thread makes {} of {} here, so a warp's instruction moves {} "
                                 "bytes of {} where it could move 512.",
                                 figure(requests / inquiry.warps()) + " " + verb +
                                     (requests > 1.05 * inquiry.warps() ? "s" : ""),
                                 counted(sample->size, "byte"), figure(bytes), sample->array),
                     "Give each thread four or more neighbouring elements, and move them as one "
                     "word or one 16-byte vector.");
      widened += requests;
      c.instructions -= 0.75 * requests;
      requests /= 4;
      (loads ? pack_loads : pack_stores)(c);
    }
  }
  if (widened < total.memory_requests() / 4) return;
  inquiry.trim_overhead(0.5);
  inquiry.scale_all(0.25, {&C::round_trips});
  inquiry.scale_grid(0.25);
}

void repeated_loads(Inquiry& inquiry) {
  const double times =
      inquiry.total.global_load_lane_bytes / std::max(inquiry.launch.dram_read_bytes, 1.0);
  if (times < 4 || inquiry.total.global_load_bytes < 3 * inquiry.launch.dram_read_bytes ||
      inquiry.total.shared_load_requests > inquiry.total.global_load_requests)
    return;
  const bool loads_fill_l2 = inquiry.presses(Limit::L2) &&
                             inquiry.total.l2_load_sectors > inquiry.total.global_store_sectors;
  if (!inquiry.presses(Limit::L1) && !loads_fill_l2) return;
  inquiry.charge(inquiry.line_with_most(&C::global_load_wavefronts), 1,
                 "the same data loaded again and again",
                 fmt::format("Each byte of input is loaded {} times. The caches serve the repeats, "
                             "but each is an instruction and a pass through L1.",
                             figure(times)),
                 "Make several neighbouring outputs in one thread, so that a value in a register "
                 "serves them all.");
  for (LineProfile& line : inquiry.launch.lines)
    line.counters.instructions -= line.counters.global_load_requests * 2 / 3;
  inquiry.scale_all(1.0 / 3, {&C::global_load_requests, &C::global_load_wavefronts,
                              &C::l2_load_requests, &C::l2_load_sectors});
}

void extra_passes(Inquiry& inquiry) {
  const double times = inquiry.traffic_over_floor;
  if (times < 1.5) return;
  inquiry.charge(inquiry.line_with_most(&C::global_store_sectors), 1,
                 "results that go through DRAM between passes",
                 fmt::format("The kernels move {} times the bytes that the job needs, since one "
                             "writes out what the next reads back.",
                             figure(times)),
                 "Fuse the passes into one kernel, and keep what lies between them in shared "
                 "memory or registers.");
  inquiry.launch.dram_read_bytes /= times;
  inquiry.launch.dram_write_bytes /= times;
  inquiry.scale_all(1 / times, {&C::l2_load_sectors, &C::l2_load_requests, &C::l2_store_requests,
                                &C::global_store_sectors, &C::global_load_wavefronts,
                                &C::global_store_wavefronts, &C::round_trips});
}

bool mixes_by_hand(const Counters& total) {
  return total.texture_neighbour_fetches > 0.6 * total.texture_fetches;
}

void point_fetches(Inquiry& inquiry) {
  if (!mixes_by_hand(inquiry.total)) return;
  for (LineProfile& line : inquiry.launch.lines) {
    if (line.counters.texture_neighbour_fetches == 0) continue;
    inquiry.charge(
        line, line.counters.texture_neighbour_fetches, "four fetches where one would do",
        fmt::format(
            "A thread makes {} unfiltered fetches, in fours that cover a square of 2×2 texels.",
            figure(inquiry.total.texture_requests / inquiry.warps())),
        "With cudaFilterModeLinear, one fetch returns the four already mixed. Add 0.5 to the "
        "coordinates.");
  }
  for (LineProfile& line : inquiry.launch.lines)
    line.counters.instructions -=
        0.75 * (line.counters.float_instructions + line.counters.texture_requests);
  inquiry.scale_all(0.25, {&C::texture_requests, &C::float_instructions});
  inquiry.trim_overhead(0.3);
}

void texture_rate(Inquiry& inquiry) {
  if (!inquiry.presses(Limit::Texture) || mixes_by_hand(inquiry.total)) return;
  const DeviceProfile& device = inquiry.device;
  inquiry.charge(inquiry.line_with_most(&C::texture_requests), 1,
                 "more fetches than the texture units can serve",
                 fmt::format("A thread makes {} fetches. {} multiprocessors serve {} a cycle each, "
                             "so those alone take {} µs.",
                             figure(inquiry.total.texture_requests / inquiry.warps()),
                             figure(device.multiprocessors), figure(32 / device.texture_cycles),
                             figure(inquiry.limit_us(Limit::Texture))),
                 "Fetch each texel once and reuse it from registers or shared memory, or fetch "
                 "texels of four channels.");
  inquiry.scale_all(0.25, {&C::texture_requests});
}

void contended_atomics(Inquiry& inquiry) {
  if (!inquiry.presses(Limit::Atomics)) return;
  inquiry.charge(inquiry.line_with_most(&C::atomic_rounds), 1,
                 "atomics that queue for the same place",
                 fmt::format("{:.0f} updates land in only {} of 128 bytes, where they take turns.",
                             inquiry.total.atomic_rounds,
                             counted(static_cast<size_t>(inquiry.launch.atomic_lines), "line")),
                 "Combine within the block first, with shuffles or in shared memory, and make one "
                 "atomic a block.");
  const double fewest = inquiry.launch.blocks() * inquiry.launch.atomic_lines;
  inquiry.scale_all(std::min(0.125, fewest / inquiry.total.atomic_rounds), {&C::atomic_rounds});
}

}  // namespace

std::vector<Suspect> global_memory_suspects() {
  return {{"uncoalesced", uncoalesced, true},        {"narrow-accesses", narrow_accesses, false},
          {"repeated-loads", repeated_loads, false}, {"extra-passes", extra_passes, false},
          {"point-fetches", point_fetches, true},    {"texture-rate", texture_rate, false},
          {"atomics", contended_atomics, false}};
}

}  // namespace warplab
