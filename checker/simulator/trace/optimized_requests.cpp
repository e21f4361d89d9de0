#include "simulator/trace/optimized_requests.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

constexpr size_t kMostKeptRequests = 20'000;

}  // namespace

TraceAccess::Kind kind_of(AccessType type) {
  if (type == AccessType::Atomic) return TraceAccess::Kind::Atomic;
  return type == AccessType::Read ? TraceAccess::Kind::Load : TraceAccess::Kind::Store;
}

class OptimizedRequests::Collector : public Observer {
 public:
  explicit Collector(OptimizedRequests& requests) : requests_(requests) {}

  void on_access(Warp& warp, const Access& access) override {
    if (warp.block().index() != requests_.block_ || warp.index() != requests_.warp_) return;
    has_the_warp_ = true;
    requests_.add(warp, access);
  }
  void on_block_end() override {
    if (has_the_warp_) requests_.is_complete_ = requests_.made_.size() < kMostKeptRequests;
  }

 private:
  OptimizedRequests& requests_;
  bool has_the_warp_ = false;
};

std::unique_ptr<Observer> OptimizedRequests::make_observer() {
  return std::make_unique<Collector>(*this);
}

OptimizedRequests::Key OptimizedRequests::key_of(const Region& region, TraceAccess::Kind kind,
                                                 int lane, int64_t offset) {
  const bool shared = region.kind == Region::Kind::Shared;
  return {shared ? region.name.name : "", shared ? 0 : region.base, kind, lane,
          offset / kWidestAccess};
}

void OptimizedRequests::add(Warp& warp, const Access& access) {
  const Op& op = *access.request.op;
  if (op.merged || op.unit == Unit::Texture || made_.size() == kMostKeptRequests) return;
  Made made{{access.lanes, std::max<int>(op.merged_size, access.request.size)},
            warp.block().program().sites[warp.site_of(op)].line};
  for_lanes(access.lanes, [&](int lane) {
    const int64_t offset = static_cast<int64_t>(access.offset(lane)) - op.merged_back;
    made.request.offsets[lane] = offset;
    // An array need not start on a multiple of 16 bytes, so an access can be in two pieces.
    for (const int64_t byte : {offset, offset + made.request.bytes - 1}) {
      std::vector<size_t>& list =
          index_[key_of(access.region, kind_of(access.request.type), lane, byte)];
      if (list.empty() || list.back() != made_.size()) list.push_back(made_.size());
    }
  });
  made_.push_back(made);
}

// A bit for each byte of that lane's share of `made` that `part` moves too.
uint16_t OptimizedRequests::bytes_within(const Made& made, const WarpRequest& part, int lane) {
  const int64_t start = part.offsets[lane] - made.request.offsets[lane];
  const int64_t first = std::max<int64_t>(start, 0);
  const int64_t end = std::min<int64_t>(start + part.bytes, made.request.bytes);
  return first < end ? static_cast<uint16_t>((1U << end) - (1U << first)) : 0;
}

void OptimizedRequests::compare(TraceAccess& access, const Region& region, int line) {
  using Optimized = TraceAccess::Optimized;
  const WarpRequest& part = access.request;
  const Mask lanes = part.lanes & ~access.stray;
  if (lanes == 0) return;
  const int lane = first_lane(lanes);
  Made* match = nullptr;
  for (const size_t candidate : index_[key_of(region, access.kind, lane, part.offsets[lane])]) {
    Made& made = made_[candidate];
    if ((bytes_within(made, part, lane) & ~made.claimed[lane]) == 0) continue;
    if (match == nullptr || made.line == line) match = &made;
    if (made.line == line) break;
  }
  if (match == nullptr) {
    if (is_complete_) access.optimized = Optimized::Removed;
    return;
  }
  bool same = match->request.lanes == lanes && match->request.bytes == part.bytes;
  for_lanes(lanes & match->request.lanes, [&](int each) {
    match->claimed[each] |= bytes_within(*match, part, each);
    same &= match->request.offsets[each] == part.offsets[each];
  });
  access.optimized = same ? Optimized::Same : Optimized::Changed;
  if (!same) access.changed_to = match->request;
}

}  // namespace warplab::sim
