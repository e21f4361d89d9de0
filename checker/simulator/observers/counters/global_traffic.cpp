// Global memory and textures: sectors, passes through the L1 cache, and what goes on to L2 and
// DRAM.
#include <cmath>
#include "model/gpu/banks.hpp"
#include "simulator/observers/counters/counter_table.hpp"
#include "simulator/observers/counters/sectors.hpp"

namespace warplab::sim {
namespace {

using SampleKind = WarpSample::Kind;

class GlobalCounter : public Observer {
 public:
  GlobalCounter(const Block& block, CounterTable& table, Footprint& footprint, Readers* readers)
      : block_(block), table_(table), footprint_(footprint), readers_(readers) {}

  bool watches(Space space) const override { return space == Space::Global; }

  void on_block_start() override {
    ++epoch_;
    idle_ = true;
    last_fetch_.clear();
  }

  void on_block_end() override {
    table_.lines[table_.kernel_site].counters.idle_blocks += idle_ ? 1 : 0;
    WorkSpread& spread = table_.spread;
    uint64_t ops = 0;
    for (const Warp& warp : block_.warps()) {
      ops += warp.ops_run();
      spread.add_warp(warp.ops_run(), warp.loop_turns(),
                      std::exchange(sectors_of_warp_[warp.index()], 0));
    }
    spread.add({ops, block_.warps().front().ops_run(), ops});
  }

  void on_access(Warp& warp, const Access& access) override {
    const Request& request = access.request;
    if (request.op->unit != Unit::Memory) return;
    const uint64_t first = request.address[first_lane(access.lanes)];
    const GlobalRequestCost& cost = cost_of(access.pattern, first % kLineBytes);
    const Sectors<kLanes>& sectors = cost.sectors;
    const Lines lines{cost.line_list.data(), cost.lines, first / kLineBytes};
    Counters& counters = table_.line(warp, *request.op).counters;
    const int lanes = lane_count(access.lanes);
    if (request.type == AccessType::Atomic) {
      count_atomic(warp, access, cost);
      for (const auto use : {FootprintPage::Read, FootprintPage::Written, FootprintPage::Atomic})
        touch_all(access.region, lines, use);
      return;
    }
    if (request.type == AccessType::Read) {
      ++counters.global_load_requests;
      counters.global_load_lanes += lanes;
      counters.global_load_lane_bytes += lanes * request.size;
      counters.global_load_bytes += cost.bytes;
      counters.global_load_sectors += sectors.count();
      counters.global_load_wavefronts += cost.wavefronts;
      Misses misses = read_through_l1(warp, *request.op, access.region, lines);
      if (cost.scattered_span > 0) {
        // Other blocks on this multiprocessor have brought some of the same sectors into L1.
        const double missed = miss_rate(cost, kL1Bytes);
        misses = {std::round(missed * misses.sectors), std::round(missed * misses.lines)};
        counters.scattered_load_misses += std::round(l2_miss_rate(cost) * misses.sectors);
      }
      sectors_of_warp_[warp.index()] += misses.sectors;
      counters.l2_load_sectors += misses.sectors;
      counters.l2_load_requests += misses.lines;
    } else {
      ++counters.global_store_requests;
      counters.global_store_lanes += lanes;
      counters.global_store_lane_bytes += lanes * request.size;
      counters.global_store_bytes += cost.bytes;
      counters.global_store_sectors += sectors.count();
      counters.global_store_wavefronts += cost.wavefronts;
      counters.l2_store_requests += cost.lines;
      if (cost.scattered_span > 0)
        counters.scattered_store_misses += std::round(l2_miss_rate(cost) * sectors.count());
      counters.global_store_partial_sectors += cost.partial_sectors;
      touch_all(access.region, lines, FootprintPage::Written);
    }
    const SampleKind kind =
        request.type == AccessType::Read ? SampleKind::GlobalLoad : SampleKind::GlobalStore;
    if (WarpSample* sample =
            table_.offer(warp, *request.op, kind, sectors.count(), access.lanes, &access.region)) {
      sample->size = request.size;
      for_lanes(access.lanes, [&](int lane) {
        sample->offsets[lane] = static_cast<int64_t>(access.offset(lane));
      });
    }
  }

  void on_fetch(Warp& warp, const Fetch& fetch, Region& memory) override {
    Sectors<size_t{8} * kLanes> sectors;
    for_lanes(fetch.lanes, [&](int lane) {
      for (int i = 0; i < fetch.texels; ++i) {
        const auto address = static_cast<int64_t>(fetch.address[lane][i]);
        if (address != 0) sectors.add(address, fetch.texel_size);
      }
    });
    Counters& counters = table_.line(warp, *fetch.op).counters;
    ++counters.texture_requests;
    counters.texture_fetches += lane_count(fetch.lanes);
    if (!fetch.filtered) counters.texture_neighbour_fetches += neighbours(warp, fetch);
    std::array<CacheLine, size_t{8} * kLanes> lines;
    const Misses misses =
        read_through_l1(warp, *fetch.op, memory, {lines.data(), sectors.list_lines(lines), 0});
    counters.l2_load_sectors += misses.sectors;
    counters.l2_load_requests += misses.lines;
    if (WarpSample* sample = table_.offer(warp, *fetch.op, SampleKind::Fetch, sectors.count(),
                                          fetch.lanes, &memory)) {
      sample->size = fetch.texel_size;
      for_lanes(fetch.lanes, [&](int lane) {
        sample->offsets[lane] =
            static_cast<int64_t>(std::max(fetch.address[lane][0], memory.base) - memory.base);
      });
    }
  }

 private:
  // The L1 cache is taken to hold what the block has read, and nothing of other blocks'.
  struct Cached {
    uint64_t line = 0;
    uint32_t epoch = 0;
    Mask sectors = 0;
    std::array<Mask, 4> readers{};  // the warps that have read each sector
  };
  struct Lines {
    const CacheLine* list;
    int count;
    uint64_t first;  // which their numbers count from
  };
  struct Misses {
    double sectors = 0;
    double lines = 0;
  };
  static constexpr unsigned kCacheBits = 12;
  static constexpr double kL1Bytes = 128 << 10;  // about what is left for gathers

  const GlobalRequestCost& cost_of(const AddressPattern& pattern, uint64_t within_line) {
    return costs_.find(pattern, within_line, [&](GlobalRequestCost& cost) {
      cost.sectors.clear();
      for_lanes(pattern.lanes, [&](int lane) {
        cost.sectors.add(static_cast<int64_t>(within_line) + pattern.distance[lane], pattern.size);
      });
      cost.add_up();
      cost.scattered_span =
          is_scattered(pattern, cost.lines) ? pattern.highest - pattern.lowest : 0;
    });
  }

  // A stride goes one way. Addresses from an index array or a hash go back and forth.
  static bool is_scattered(const AddressPattern& pattern, int lines) {
    int steps_back = 0;
    for (int lane = 1; lane < kLanes && lines > 4; ++lane)
      steps_back += has_lane(pattern.lanes, lane) &&
                            pattern.distance[lane] + kLineBytes < pattern.distance[lane - 1]
                        ? 1
                        : 0;
    return steps_back >= 2 && 2 * lines > lane_count(pattern.lanes);
  }

  // Of random accesses. The span of one warp's shows how much memory they fall in.
  static double miss_rate(const GlobalRequestCost& cost, double cache_bytes) {
    return std::max(0.0, 1 - cache_bytes / static_cast<double>(cost.scattered_span));
  }
  // Each half of the GPU has half of L2, and keeps its own copy of what it reads, among other data.
  double l2_miss_rate(const GlobalRequestCost& cost) const {
    return miss_rate(cost, static_cast<double>(block_.launch().device().spec.l2_bytes) * 0.4);
  }

  // A warp waits for a sector that it has not read before, even if another has asked for it.
  Misses read_through_l1(Warp& warp, const Op& op, Region& region, const Lines& lines) {
    if (readers_ != nullptr) readers_->try_emplace(&region, warp.site_of(op));
    auto* const cache = reinterpret_cast<Cached*>(cache_.get());
    const bool bypasses = op.strong || op.is_volatile;
    const Mask own_warp = lane_bit(warp.index());
    Mask has_read_all = own_warp;
    int missed_sectors = 0;
    int missed_lines = 0;
    for (int i = 0; i < lines.count; ++i) {
      const uint64_t number = lines.first + lines.list[i].number;
      const Mask sectors = lines.list[i].sectors;
      Cached& entry = cache[(number - region.base / kLineBytes + region.serial) * kHashMultiplier >>
                            (64 - kCacheBits)];
      if (entry.line != number || entry.epoch != epoch_ || bypasses) entry = {number, epoch_};
      if (const Mask missing = sectors & ~entry.sectors; missing != 0) {
        entry.sectors |= missing;
        missed_sectors += lane_count(missing);
        ++missed_lines;
        touch(region, number, missing, FootprintPage::Read);
      }
      for (int sector = 0; sector < 4; ++sector) {
        const Mask wanted = 0 - (sectors >> static_cast<unsigned>(sector) & 1U);
        has_read_all &= entry.readers[sector] | ~wanted;
        entry.readers[sector] |= own_warp & wanted;
      }
    }
    if (has_read_all == 0) ++table_.waits_at(warp, op);
    return {static_cast<double>(missed_sectors), static_cast<double>(missed_lines)};
  }

  // Floats take turns at an address. The assembler combines a warp's integers first.
  void count_atomic(Warp& warp, const Access& access, const GlobalRequestCost& cost) {
    const Op& op = *access.request.op;
    Counters& counters = table_.line(warp, op).counters;
    ++counters.atomic_requests;
    ++table_.waits_at(warp, op);
    const bool combined = op.combines && cost.bytes == access.request.size;
    for (const Sector& sector : cost.sectors) {
      const int addresses = lane_count(sector.bytes) / access.request.size;
      const int rounds = combined ? 1 : (sector.lanes + addresses - 1) / addresses;
      counters.atomic_rounds += rounds;
    }
    count_atomic_steps(access, combined && op.uniform_address);
  }

  // A slice of L2 holds 512 bytes in a row. In two steps it updates one lane per word of a sector.
  // An addition of floats takes longer, and the next one to that sector must wait for it.
  void count_atomic_steps(const Access& access, bool as_one_lane) {
    constexpr uint64_t kSliceBytes = 512;
    PerLane<uint64_t> offsets;
    size_t count = 0;
    for_lanes(as_one_lane ? lane_bit(first_lane(access.lanes)) : access.lanes,
              [&](int lane) { offsets[count++] = access.offset(lane); });
    std::sort(offsets.begin(), offsets.begin() + count);
    const uint64_t latency = access.request.op->combines ? 2 : 5;
    // Only blocks that run at the same time compete. A sample's blocks stand for all the others.
    const Launch& launch = block_.launch();
    const DeviceSpec& spec = block_.launch().device().spec;
    const uint64_t wave = spec.multiprocessors * (spec.threads_per_multiprocessor /
                                                  round_up(launch.shape().block.count(), kLanes));
    AtomicSteps& steps = table_.atomic_steps[launch.is_sample() ? 0 : block_.index() / wave];
    for (size_t i = 0; i < count;) {
      const uint64_t sector = offsets[i] / kSectorBytes;
      uint64_t turns = 0;  // the most lanes with one address
      for (uint64_t same = 0; i < count && offsets[i] / kSectorBytes == sector; ++i) {
        same = same > 0 && offsets[i] == offsets[i - 1] ? same + 1 : 1;
        turns = std::max(turns, same);
      }
      const uint64_t region = access.region.serial >> 32U;
      steps.of_slices[(sector * kSectorBytes / kSliceBytes + region) % steps.of_slices.size()] +=
          2 * turns;
      steps.of_sectors[(sector + 37 * region) % steps.of_sectors.size()] += latency * turns;
    }
  }

  // The lanes whose texel is in one 2×2 square with the one that began their present run of
  // fetches.
  int neighbours(const Warp& warp, const Fetch& fetch) {
    Corner& corner = last_fetch_[warp.index()];
    int count = 0;
    for_lanes(corner.fetches < 4 ? fetch.lanes : 0, [&](int lane) {
      const int64_t step =
          std::abs(static_cast<int64_t>(fetch.address[lane][0] - corner.address[lane]));
      count += step <= fetch.texel_size || std::abs(step - fetch.pitch) <= fetch.texel_size ? 1 : 0;
    });
    ++corner.fetches;
    if (2 * count > lane_count(fetch.lanes)) return count;
    for_lanes(fetch.lanes, [&](int lane) { corner.address[lane] = fetch.address[lane][0]; });
    corner.fetches = 1;
    return 0;
  }

  void touch_all(Region& region, const Lines& lines, FootprintPage::Use use) {
    for (int i = 0; i < lines.count; ++i)
      touch(region, lines.first + lines.list[i].number, lines.list[i].sectors, use);
  }

  // A line is two bursts of two sectors each.
  void touch(Region& region, uint64_t line, Mask sectors, FootprintPage::Use use) {
    idle_ = false;
    const uint64_t offset = std::min((line - region.base / kLineBytes) * kLineBytes,
                                     region.size / kLineBytes * kLineBytes);
    const uint64_t burst = offset % FootprintPage::kSize / FootprintPage::kBurst;
    const uint64_t page = region.serial + offset / FootprintPage::kSize;
    if (std::exchange(last_page_number_, page) != page)
      last_page_ = &footprint_.directory(region).page(offset);
    std::atomic<uint64_t>& word = last_page_->bursts[use][burst / 64];
    const uint64_t bits = uint64_t{(sectors % 4 != 0 ? 1U : 0U) | (sectors / 4 != 0 ? 2U : 0U)}
                          << (burst % 64);
    if ((word.load(std::memory_order_relaxed) & bits) != bits)
      word.fetch_or(bits, std::memory_order_relaxed);
  }

  struct Corner {
    PerLane<uint64_t> address{};
    int fetches = 0;
  };

  const Block& block_;
  CounterTable& table_;
  Footprint::Cursor footprint_;
  Readers* readers_;
  PatternResults<GlobalRequestCost> costs_;
  ZeroedMemory cache_{sizeof(Cached) << kCacheBits};
  uint64_t last_page_number_ = ~uint64_t{0};
  FootprintPage* last_page_ = nullptr;
  PerLane<double> sectors_of_warp_{};

  uint32_t epoch_ = 0;
  bool idle_ = true;
  std::map<int, Corner> last_fetch_;  // by warp
};

}  // namespace

std::unique_ptr<Observer> make_global_counter(const Block& block, CounterTable& table,
                                              Footprint& footprint, Readers* readers) {
  return std::make_unique<GlobalCounter>(block, table, footprint, readers);
}

}  // namespace warplab::sim
