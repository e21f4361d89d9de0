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
    const Moment now = warp.block().ordering().now(0);
    const WarpAccess wanted{now.block,        now.time,
                            warp.site_of(op), static_cast<uint8_t>(warp.index()),
                            op.strong,        op.is_volatile};
    uint32_t& number = recent_[(wanted.site * 2 + (op.strong ? 1 : 0)) % recent_.size()];
    const auto key = [](const WarpAccess& t) {
      return std::tie(t.block, t.time, t.site, t.warp, t.strong, t.is_volatile);
    };
    if (number != 0 && key(accesses_[number]) == key(wanted)) return number;
    if (next_ % AccessTable::kChunk == 0) next_ = next_chunk();
    accesses_[number = next_++] = wanted;
    return number;
  }

  // Every record made so far is below this, and every later one is not.
  AccessId floor() {
    recent_ = {};
    return std::max(next_, 1U) * kLanes;
  }

  // Starts again from the first chunk, once no record is left. Not for a table that others share.
  void rewind() {
    recent_ = {};
    next_ = 0;
    reused_ = 0;
  }

 private:
  uint32_t next_chunk() {
    if (reused_ == chunks_.size()) chunks_.push_back(accesses_.claim_chunk());
    return chunks_[reused_++];
  }

  AccessTable& accesses_;
  std::array<uint32_t, 64> recent_{};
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
    on_block_barrier();
    recent_stores_.clear();
    furthest_ = {};
    for (std::vector<RecentLoad>& loads : recent_loads_) loads.clear();
  }

  void on_block_barrier() override {
    constexpr AccessId kRewindAt = 1 << 22;  // keeps the table of accesses in the host's cache
    deferred_.clear();
    shared_written_ = false;
    shared_floor_ = shared_source_.floor();
    if (shared_floor_ < kRewindAt) return;
    for (ShadowPage& page : shared_pages_) page.clear();
    shared_source_.rewind();
    shared_floor_ = 1;
  }

  void on_partial_sync() override { catch_up(); }

  void on_access(Warp& warp, const Access& access) override {
    if (block_.program().has_atomics) follow_seeding_loads(warp, access);
    if (access.region.kind == Region::Kind::Shared) {
      on_shared(warp, access);
    } else {
      on_global(warp, access);
    }
    if (access.request.type == AccessType::Write)
      recent_stores_.note(warp, access, block_.ordering().now(0).time);
  }

 private:
  struct DeferredRead {
    Warp* warp;
    Request request;
    Region* region;
    Mask lanes;
    uint32_t number;
  };

  // Most reads of shared memory fall between two barriers with no write, and cannot race. So they
  // are only listed, and judged if a write does come.
  void on_shared(Warp& warp, const Access& access) {
    constexpr size_t kMostDeferred = 8192;
    const uint32_t number = shared_source_.number_for(warp, *access.request.op);
    if (access.request.type == AccessType::Read && !shared_written_ &&
        deferred_.size() < kMostDeferred) {
      deferred_.push_back({&warp, access.request, &access.region, access.lanes, number});
      return;
    }
    catch_up();
    shared_written_ |= access.request.type != AccessType::Read;
    check_shared(warp, access, number);
  }

  void catch_up() {
    for (const DeferredRead& read : deferred_)
      check_shared(*read.warp, {read.request, *read.region, read.lanes, nullptr}, read.number);
    deferred_.clear();
  }

  void check_shared(Warp& warp, const Access& access, uint32_t number) {
    RaceDetector detector(warp, access, shared_accesses_, number, shared_floor_, recent_stores_);
    for_lanes(access.lanes, [&](int lane) {
      const uint64_t offset = access.region.shared_offset + access.offset(lane);
      detector.check(shared_pages_[offset / ShadowPage::kSize], offset % ShadowPage::kSize, lane);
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
                          global_source_.number_for(warp, *access.request.op), 1, recent_stores_);
    std::unique_lock<ShadowPage> held;
    uint64_t held_page = ~uint64_t{0};
    bool fresh = false;
    for_lanes(access.lanes, [&](int lane) {
      const uint64_t offset = access.offset(lane);
      if (std::exchange(held_page, offset / ShadowPage::kSize) != offset / ShadowPage::kSize) {
        held = {};
        held = std::unique_lock(directory.page(offset));
      }
      fresh |= detector.check(*held.mutex(), offset % ShadowPage::kSize, lane);
    });
    if (fresh) block_.note_progress();
  }

  // Excuses a plain load whose thread soon goes on to atomicCAS, or the like, on that address.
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
  bool shared_written_ = false;  // since the last barrier
  std::vector<DeferredRead> deferred_;
  RecentStores recent_stores_;
  std::array<uint64_t, 16> furthest_{};
  std::vector<std::vector<RecentLoad>> recent_loads_;  // for each warp
};

}  // namespace

std::unique_ptr<Observer> make_race_check(Block& block, GlobalShadow& global) {
  return std::make_unique<RaceCheck>(block, global);
}

}  // namespace warplab::sim
