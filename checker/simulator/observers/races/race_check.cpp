#include "simulator/observers/races/race_check.hpp"

#include "simulator/observers/races/race_detector.hpp"

namespace warplab::sim {
namespace {

// Numbers the accesses. A warp that repeats a line, with no synchronisation between, reuses its
// own.
class AccessNumbers {
 public:
  explicit AccessNumbers(AccessTable& accesses) : accesses_(accesses) {}

  uint32_t number_for(Warp& warp, const Op& op) {
    return number_for(warp, op, warp.site_of(op), warp.block().ordering().now(0));
  }

  uint32_t number_for(const Warp& warp, const Op& op, Site site, const Moment& now) {
    // The same op in another warp, or after a synchronization, takes the place of the last.
    Recent& recent = recent_[bit_cast<uintptr_t>(&op) / sizeof op % recent_.size()];
    uint32_t& number = recent.number;
    if (std::exchange(recent.op, &op) == &op && number >= first_usable_) {
      const WarpAccess& last = accesses_[number];
      if (last.block == now.block && last.time == now.time && last.warp == warp.index() &&
          last.site == site)
        return number;
    }
    const WarpAccess wanted{now.block,
                            now.time,
                            site,
                            static_cast<uint8_t>(warp.index()),
                            op.strong,
                            op.is_volatile,
                            op.scope == Scope::Block,
                            op.form == Form::Atomic,
                            op.strong && op.result_used};
    if (next_ % AccessTable::kChunk == 0) next_ = next_chunk();
    accesses_[number = next_++] = wanted;
    return number;
  }

  // Every record made so far is below this, and every later one is not.
  AccessId floor() {
    first_usable_ = std::max(next_, 1U);
    return first_usable_ * kLanes;
  }

  // Starts again from the first chunk, once no record is left. Not for a table that others share.
  void rewind() {
    recent_ = {};
    first_usable_ = 1;
    next_ = 0;
    reused_ = 0;
  }

 private:
  uint32_t next_chunk() {
    if (reused_ == chunks_.size()) chunks_.push_back(accesses_.claim_chunk());
    return chunks_[reused_++];
  }

  AccessTable& accesses_;
  struct Recent {
    const Op* op = nullptr;
    uint32_t number = 0;
  };
  std::array<Recent, 64> recent_{};
  uint32_t first_usable_ = 1;
  uint32_t next_ = 0;
  std::vector<uint32_t> chunks_;
  size_t reused_ = 0;
};

// The states of a global region within a launch.
enum : uint8_t { Untouched, OnlyRead, Watched };

class RaceCheck : public Observer {
 public:
  RaceCheck(Block& block, GlobalShadow& global)
      : block_(block),
        global_(global),
        cursor_(global.pages),
        global_source_(global.accesses),
        shared_source_(shared_accesses_),
        shared_pages_(block.shared_size() / ShadowPage::kSize + 1),
        recent_loads_(round_up(block.shape().block.count(), kLanes) / kLanes) {}

  void on_block_start() override {
    forget_shared_accesses();
    barriers_.start_block();
    recent_stores_.clear();
    signals_.start_block();
    furthest_ = {};
    for (std::vector<RecentLoad>& loads : recent_loads_) loads.clear();
  }

  void on_block_barrier() override {
    barriers_.note_barrier();
    forget_shared_accesses();
  }

  void on_block_end() override { barriers_.end_block(); }

  void on_access(Warp& warp, const Access& access) override {
    const Program& program = block_.program();
    if (program.has_compare_and_swap) follow_seeding_loads(warp, access);
    if (access.request.op->strong && program.reads_flags) note_signal(warp, access);
    if (access.region.kind == Region::Kind::Shared) {
      on_shared(warp, access);
    } else {
      on_global(warp, access);
    }
    if (access.request.type == AccessType::Write)
      recent_stores_.note(warp, access, block_.ordering().now(0).time);
  }

 private:
  // The bytes of a shared array between the lowest and the highest that were accessed in some way.
  struct Extent {
    uint64_t begin = ~uint64_t{0};
    uint64_t end = 0;

    bool overlaps(const Extent& other) const { return begin < other.end && other.begin < end; }
    void include(const Extent& other) {
      begin = std::min(begin, other.begin);
      end = std::max(end, other.end);
    }
  };
  using Extents = std::array<Extent, 3>;  // by AccessType, since the last barrier

  struct Deferred {
    Warp* warp;
    const Op* op;
    Region* region;
    uint32_t address;  // of its first lane
    uint32_t pattern;  // an index into `deferred_patterns_`
    Site site;
    uint32_t time;
    AccessType type;
  };

  uint32_t keep(const AddressPattern& pattern) {
    uint32_t& index = kept_at_[pattern.serial % kept_at_.size()];
    if (index >= deferred_patterns_.size() || deferred_patterns_[index].serial != pattern.serial) {
      index = static_cast<uint32_t>(deferred_patterns_.size());
      deferred_patterns_.push_back(pattern);
    }
    return index;
  }

  void forget_shared_accesses() {
    constexpr AccessId kRewindAt = 1 << 22;  // keeps the table of accesses in the host's cache
    forget_deferred();
    std::fill(extents_.begin(), extents_.end(), Extents());
    shared_floor_ = shared_source_.floor();
    if (shared_floor_ < kRewindAt) return;
    for (ShadowPage& page : shared_pages_) page.clear();
    shared_source_.rewind();
    shared_floor_ = 1;
  }

  void forget_deferred() {
    constexpr size_t kWorthKeeping = 64;
    deferred_.clear();
    if (deferred_patterns_.size() > kWorthKeeping) deferred_patterns_.clear();
  }

  // Between two barriers, most of shared memory is only read, or only updated by atomics, and so
  // cannot race. Such accesses are only listed, and judged if one of another type does come.
  void on_shared(Warp& warp, const Access& access) {
    constexpr size_t kMostDeferred = 8192;
    const Request& request = access.request;

    const uint64_t first = access.first_offset();
    const Extent own{first + access.pattern.lowest, first + access.pattern.highest + request.size};
    Extents& extents = extents_[(access.region.base >> kSharedStretchBits) - 1];
    bool meets_another_type = false;
    for (size_t type = 0; type < extents.size(); ++type)
      meets_another_type |=
          type != static_cast<size_t>(request.type) && extents[type].overlaps(own);
    extents[static_cast<size_t>(request.type)].include(own);

    if (meets_another_type || deferred_.size() == kMostDeferred) catch_up();
    // The op of a read by printf does not outlast the call.
    if (meets_another_type || request.type == AccessType::Write ||
        request.op->unit != Unit::Memory) {
      check_shared(warp, access, shared_source_.number_for(warp, *request.op));
      return;
    }
    deferred_.push_back({&warp, request.op, &access.region,
                         static_cast<uint32_t>(access.region.base + first), keep(access.pattern),
                         warp.site_of(*request.op), block_.ordering().now(0).time, request.type});
  }

  void catch_up() {
    for (const Deferred& one : deferred_) {
      const AddressPattern& pattern = deferred_patterns_[one.pattern];
      Request request;  // NOLINT(cppcoreguidelines-pro-type-member-init): all set here
      std::tie(request.op, request.type, request.size, request.lanes) =
          std::tie(one.op, one.type, pattern.size, pattern.lanes);
      request.space = Space::Shared;
      for (int lane = 0; lane < kLanes; ++lane)
        request.address[lane] = one.address + pattern.distance[lane];
      const Moment then{static_cast<uint32_t>(block_.index()), one.time};
      check_shared(*one.warp, {request, *one.region, pattern.lanes, pattern},
                   shared_source_.number_for(*one.warp, *one.op, one.site, then));
    }
    forget_deferred();
  }

  // Calls work(offset, first lane, count) for each run of contiguous lanes within one page.
  template <class Work>
  static void for_runs_in_pages(const Access& access, uint64_t region_offset, Work work) {
    const unsigned shift = __builtin_ctz(access.request.size);
    access.pattern.for_runs([&](int first, int count) {
      const uint64_t offset = region_offset + access.offset(first);
      const uint64_t room = ShadowPage::kSize - offset % ShadowPage::kSize;
      const int fitting = std::min(count, static_cast<int>(room >> shift));
      work(offset, first, fitting);
      if (fitting < count) work(offset + room, first + fitting, count - fitting);
    });
  }

  void check_shared(Warp& warp, const Access& access, uint32_t number) {
    RaceDetector detector(warp, access, shared_accesses_, number, shared_floor_, recent_stores_,
                          signals_, barriers_);
    for_runs_in_pages(access, access.region.shared_offset,
                      [&](uint64_t offset, int first, int count) {
                        detector.check(shared_pages_[offset / ShadowPage::kSize],
                                       offset % ShadowPage::kSize, first, count);
                      });
  }

  void note_signal(Warp& warp, const Access& access) {
    signals_.note(warp, access);
    if (!access.request.op->result_used || !block_.program().has_racy_strong_pairs) return;
    block_.launch().require_order();
    for_lanes(access.lanes, [&](int lane) {
      block_.launch().findings().note_flag(access.request.address[lane]);
    });
  }

  // False for a read of memory that nothing writes, as far as is known yet.
  bool is_watched(std::atomic<int>& state, const Access& access) {
    int seen = state.load(std::memory_order_relaxed);
    if (seen == Untouched) {
      const AttemptOptions& options = block_.launch().options();
      const bool watch = access.request.type != AccessType::Read || options.watch_all_reads ||
                         options.watched_reads.count(&access.region) > 0;
      if (state.compare_exchange_strong(seen, watch ? Watched : OnlyRead)) return watch;
    }
    if (seen == OnlyRead && access.request.type != AccessType::Read)
      throw Retry{Retry::Reason::WriteAfterUnwatchedRead, &access.region};
    return seen == Watched;
  }

  // A thread that works its way through a large array is slow, but not endless.
  void note_advance(const Access& access) {
    uint64_t& furthest = furthest_[(access.region.serial >> 32U) % furthest_.size()];
    const uint64_t address = access.request.address[first_lane(access.lanes)];
    if (address <= furthest) return;
    furthest = address;
    block_.note_progress();
  }

  void on_global(Warp& warp, const Access& access) {
    GlobalShadow::Pages::Directory& directory = cursor_.directory(access.region);
    note_advance(access);
    if (!is_watched(directory.state, access)) return;
    RaceDetector detector(warp, access, global_.accesses,
                          global_source_.number_for(warp, *access.request.op), 1, recent_stores_,
                          signals_, barriers_);
    std::unique_lock<ShadowPage> held;
    uint64_t held_page = ~uint64_t{0};
    bool fresh = false;
    for_runs_in_pages(access, 0, [&](uint64_t offset, int first, int count) {
      if (std::exchange(held_page, offset / ShadowPage::kSize) != offset / ShadowPage::kSize) {
        held = {};
        held = std::unique_lock(directory.page(offset));
      }
      fresh |= detector.check(*held.mutex(), offset % ShadowPage::kSize, first, count);
    });
    if (fresh) block_.note_progress();
  }

  // Excuses a plain load whose thread soon goes on to atomicCAS on that address.
  void follow_seeding_loads(Warp& warp, const Access& access) {
    const Request& request = access.request;
    std::vector<RecentLoad>& loads = recent_loads_[warp.index()];
    if (request.type == AccessType::Read) {
      constexpr size_t kKept = 8;
      if (loads.size() == kKept) loads.erase(loads.begin());
      loads.push_back({warp.site_of(*request.op), access.lanes, request.address});
    }
    if (!request.op->compares) return;
    for (const RecentLoad& load : loads) {
      const Mask both = load.lanes & access.lanes;
      if (both == 0 || load.address[first_lane(both)] / 4 != request.address[first_lane(both)] / 4)
        continue;
      block_.launch().require_order();
      block_.launch().findings().excuse_load(load.site);
    }
  }

  struct RecentLoad {
    Site site = 0;
    Mask lanes = 0;
    PerLane<uint64_t> address{};
  };

  Block& block_;
  GlobalShadow& global_;
  GlobalShadow::Pages::Cursor cursor_;
  AccessNumbers global_source_;
  AccessTable shared_accesses_;
  AccessNumbers shared_source_;
  std::vector<ShadowPage> shared_pages_;
  AccessId shared_floor_ = 1;
  std::vector<Extents> extents_ = std::vector<Extents>(block_.program().shared_arrays.size());
  std::vector<Deferred> deferred_;
  std::vector<AddressPattern> deferred_patterns_;
  std::array<uint32_t, 64> kept_at_{};  // by serial: where a pattern may be among those
  Signals signals_;
  BarrierReview barriers_{block_};
  RecentStores recent_stores_;
  std::array<uint64_t, 16> furthest_{};
  std::vector<std::vector<RecentLoad>> recent_loads_;  // for each warp
};

}  // namespace

std::unique_ptr<Observer> make_race_check(Block& block, GlobalShadow& global) {
  return std::make_unique<RaceCheck>(block, global);
}

}  // namespace warplab::sim
