// Global memory and textures: sectors, passes through the L1 cache, and what goes on to L2 and
// DRAM.
#include "model/gpu/banks.hpp"
#include "simulator/observers/counters/counter_table.hpp"

namespace warplab::sim {
namespace {

using SampleKind = WarpSample::Kind;

// The different sectors of a request, in order, and the bytes of each that it uses.
class Sectors {
 public:
  struct Sector {
    uint64_t number;
    uint32_t bytes;
    int lanes;
  };

  void add(uint64_t address, int size) {
    const uint64_t number = address / kSectorBytes;
    const uint32_t bytes = ((1U << static_cast<unsigned>(size)) - 1) << (address % kSectorBytes);
    int place = count_;
    while (place > 0 && all_[place - 1].number > number) --place;
    if (place > 0 && all_[place - 1].number == number) {
      all_[place - 1].bytes |= bytes;
      ++all_[place - 1].lanes;
      return;
    }
    for (int i = count_; i > place; --i) all_[i] = all_[i - 1];
    all_[place] = {number, bytes, 1};
    ++count_;
  }

  const Sector* begin() const { return all_.data(); }
  const Sector* end() const { return all_.data() + count_; }
  int count() const { return count_; }

  int bytes() const {
    int sum = 0;
    for (const Sector& sector : *this) sum += lane_count(sector.bytes);
    return sum;
  }

  int lines() const {
    int sum = 0;
    for (int i = 0; i < count_; ++i)
      sum += i == 0 || all_[i].number / 4 != all_[i - 1].number / 4 ? 1 : 0;
    return sum;
  }

  // The cache has the banks of shared memory, and looks up four lines at a time.
  int wavefronts() const {
    std::array<int, 4> deepest{};
    std::array<std::array<uint8_t, 8>, 4> depth{};
    for (const Sector& sector : *this) {
      const size_t quarter = sector.number % 4;
      for (unsigned word = 0; word < 8; ++word)
        depth[quarter][word] += (sector.bytes >> (4 * word) & 15U) != 0 ? 1 : 0;
    }
    for (size_t i = 0; i < 4; ++i) deepest[i] = *std::max_element(depth[i].begin(), depth[i].end());
    return std::max(*std::max_element(deepest.begin(), deepest.end()), (lines() + 3) / 4);
  }

 private:
  std::array<Sector, size_t{8} * kLanes> all_;  // only the first `count_` are read
  int count_ = 0;
};

class GlobalCounter : public Observer {
 public:
  GlobalCounter(CounterTable& table, Footprint& footprint, Readers* readers)
      : table_(table), footprint_(footprint), readers_(readers) {}

  void on_block_start() override {
    ++epoch_;
    idle_ = true;
    last_fetch_.clear();
  }

  void on_block_end() override {
    table_.lines[table_.kernel_site].counters.idle_blocks += idle_ ? 1 : 0;
  }

  void on_access(Warp& warp, const Access& access) override {
    const Request& request = access.request;
    if (access.region.kind == Region::Kind::Shared || request.op->unit != Unit::Memory) return;
    Sectors sectors;
    for_lanes(access.lanes, [&](int lane) { sectors.add(request.address[lane], request.size); });
    Counters& counters = table_.line(warp, *request.op).counters;
    const int lanes = lane_count(access.lanes);
    if (request.type == AccessType::Atomic) {
      count_atomic(warp, access, sectors);
      return;
    }
    if (request.type == AccessType::Read) {
      ++counters.global_load_requests;
      counters.global_load_lanes += lanes;
      counters.global_load_lane_bytes += lanes * request.size;
      counters.global_load_bytes += sectors.bytes();
      counters.global_load_sectors += sectors.count();
      counters.global_load_wavefronts += sectors.wavefronts();
      read_through_l1(warp, *request.op, access.region, sectors);
    } else {
      ++counters.global_store_requests;
      counters.global_store_lanes += lanes;
      counters.global_store_lane_bytes += lanes * request.size;
      counters.global_store_bytes += sectors.bytes();
      counters.global_store_sectors += sectors.count();
      counters.global_store_wavefronts += sectors.wavefronts();
      counters.l2_store_requests += sectors.lines();
      for (const Sectors::Sector& sector : sectors) {
        counters.global_store_partial_sectors += sector.bytes != ~0U ? 1 : 0;
        touch(access.region, sector.number, FootprintPage::Written);
      }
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
    Sectors sectors;
    for_lanes(fetch.lanes, [&](int lane) {
      for (int i = 0; i < fetch.texels; ++i) {
        if (fetch.address[lane][i] != 0) sectors.add(fetch.address[lane][i], fetch.texel_size);
      }
    });
    Counters& counters = table_.line(warp, *fetch.op).counters;
    ++counters.texture_requests;
    counters.texture_fetches += lane_count(fetch.lanes);
    if (!fetch.filtered) counters.texture_neighbour_fetches += neighbours(warp, fetch);
    read_through_l1(warp, *fetch.op, memory, sectors);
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
    uint64_t sector = 0;
    uint32_t epoch = 0;
    Mask warps = 0;
  };
  static constexpr unsigned kCacheBits = 14;

  // A warp waits for a sector that it has not read before, even if another has asked for it.
  void read_through_l1(Warp& warp, const Op& op, Region& region, const Sectors& sectors) {
    if (readers_ != nullptr) readers_->try_emplace(&region, warp.site_of(op));
    Counters& counters = table_.line(warp, op).counters;
    bool waits = false;
    uint64_t last_line = 0;
    for (const Sectors::Sector& sector : sectors) {
      const uint64_t within = sector.number - region.base / kSectorBytes;
      Cached& entry =
          cache_[((within / 4 + region.serial) * 0x9E3779B97F4A7C15 >> (66 - kCacheBits)) * 4 +
                 within % 4];
      if (entry.sector != sector.number || entry.epoch != epoch_ || op.strong || op.is_volatile) {
        entry = {sector.number, epoch_, 0};
        ++counters.l2_load_sectors;
        if (std::exchange(last_line, sector.number / 4) != sector.number / 4)
          ++counters.l2_load_requests;
        touch(region, sector.number, FootprintPage::Read);
      }
      waits |= !has_lane(entry.warps, warp.index());
      entry.warps |= lane_bit(warp.index());
    }
    if (waits) ++table_.waits_at(warp, op);
  }

  // Floats take turns at an address. The assembler combines a warp's integers first.
  void count_atomic(Warp& warp, const Access& access, const Sectors& sectors) {
    const Op& op = *access.request.op;
    Counters& counters = table_.line(warp, op).counters;
    ++counters.atomic_requests;
    ++table_.waits_at(warp, op);
    const bool combined = op.combines && sectors.bytes() == access.request.size;
    for (const Sectors::Sector& sector : sectors) {
      const int addresses = lane_count(sector.bytes) / access.request.size;
      const int rounds = combined ? 1 : (sector.lanes + addresses - 1) / addresses;
      counters.atomic_rounds += rounds;
      for (const auto use : {FootprintPage::Read, FootprintPage::Written, FootprintPage::Atomic})
        touch(access.region, sector.number, use);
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

  void touch(Region& region, uint64_t sector, FootprintPage::Use use) {
    idle_ = false;
    const uint64_t offset = std::max(sector * kSectorBytes, region.base) - region.base;
    const uint64_t burst = offset % FootprintPage::kSize / FootprintPage::kBurst;
    std::atomic<uint64_t>& word = footprint_.directory(region).page(offset).bursts[use][burst / 64];
    const uint64_t bit = uint64_t{1} << (burst % 64);
    if ((word.load(std::memory_order_relaxed) & bit) == 0)
      word.fetch_or(bit, std::memory_order_relaxed);
  }

  struct Corner {
    PerLane<uint64_t> address{};
    int fetches = 0;
  };

  CounterTable& table_;
  Footprint::Cursor footprint_;
  Readers* readers_;
  std::vector<Cached> cache_ = std::vector<Cached>(size_t{1} << kCacheBits);
  uint32_t epoch_ = 0;
  bool idle_ = true;
  std::map<int, Corner> last_fetch_;  // by warp
};

}  // namespace

std::unique_ptr<Observer> make_global_counter(CounterTable& table, Footprint& footprint,
                                              Readers* readers) {
  return std::make_unique<GlobalCounter>(table, footprint, readers);
}

}  // namespace warplab::sim
