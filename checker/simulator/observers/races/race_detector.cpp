#include "simulator/observers/races/race_detector.hpp"

#include "simulator/machine/bounds.hpp"

namespace warplab::sim {
namespace {

int distance(const Moment& a, const Moment& b) {
  if (a.block != b.block) return 3;
  if (a.thread / kLanes != b.thread / kLanes) return 2;
  return a.thread != b.thread ? 1 : 0;
}

finding::Race::Between between(const Moment& a, const Moment& b) {
  using Between = finding::Race::Between;
  if (a.block != b.block) return Between::Blocks;
  return distance(a, b) == 1 ? Between::Lanes : Between::Warps;
}

}  // namespace

void RecentStores::note(const Warp& warp, const Access& access, uint32_t time) {
  const Site site = warp.site_of(*access.request.op);
  const size_t index = warp.index() * kKept + site % kKept;
  if (stores_.size() <= index) stores_.resize(index + 1);
  stores_[index] = {site, time, access.lanes, access.request.size, access.request.address};
}

bool RecentStores::stored(const Warp& warp, int lane, Site site, uint64_t address,
                          uint32_t time) const {
  const size_t index = warp.index() * kKept + site % kKept;
  if (index >= stores_.size()) return false;
  const Store& store = stores_[index];
  return store.site == site && store.time >= time && has_lane(store.lanes, lane) &&
         address - store.address[lane] < static_cast<uint64_t>(store.size);
}

// Volatile accesses within a warp, where no loop polls, are the old lockstep trick and no flag.
bool RaceDetector::both_strong(AccessId record) const {
  const Op& op = *access_.request.op;
  const WarpAccess& other = accesses_[record / kLanes];
  if (!op.strong || !other.strong) return false;
  const bool lockstep = op.is_volatile && other.is_volatile && !warp_.block().program().polls &&
                        access_.region.kind == Region::Kind::Shared && other.warp == warp_.index();
  return !lockstep;
}

void RaceDetector::check_against(ShadowPage& page, Role first, size_t cell) {
  const AccessId* tickets =
      first == ShadowPage::Strong ? page.records(ShadowPage::Ticket) : nullptr;
  if (tickets != nullptr && tickets[cell] >= floor_ && !unordered(tickets[cell])) return;
  for (const Role role : {first, static_cast<Role>(first + 1)}) {
    const AccessId* records = page.records(role);
    if (records == nullptr || records[cell] < floor_) continue;
    if (!both_strong(records[cell]) && unordered(records[cell])) {
      report(records[cell], first);
      return;
    }
  }
}

void RaceDetector::remember(ShadowPage& page, Role first, size_t cell) {
  AccessId& one = page.ensure(first)[cell];
  if (one < floor_ || order_.surely_precedes(moment_of(one), thread_)) {
    one = own_;
    return;
  }
  AccessId& two = page.ensure(static_cast<Role>(first + 1))[cell];
  const Moment kept = moment_of(one);
  if (two < floor_ || distance(kept, order_.now(thread_)) >= distance(kept, moment_of(two)))
    two = own_;
}

void RaceDetector::plain_write(ShadowPage& page, size_t cell, uint64_t byte) {
  AccessId& last = page.ensure(ShadowPage::Write)[cell];
  if (unordered(last)) {
    // In parallel, the other block's bytes may not have landed yet.
    if (moment_of(last).block != order_.now(thread_).block) warp_.block().launch().require_order();
    const uint8_t* wanted = access_.data + ptrdiff_t{lane_} * access_.request.size + byte;
    const uint8_t* held = access_.region.data + access_.offset(lane_) + byte;
    // An earlier lane of this same instruction has not stored yet.
    if (last / kLanes == number_ && has_lane(checked_, static_cast<int>(last % kLanes)) &&
        access_.offset(static_cast<int>(last % kLanes)) == access_.offset(lane_)) {
      held = access_.data + static_cast<ptrdiff_t>(last % kLanes) * access_.request.size + byte;
    }
    // Two stores of one value are no race, and the first has been held against the reads.
    if (std::memcmp(wanted, held, size_t{1} << page.cell_shift()) == 0) return;
    report(last, ShadowPage::Write);
  }
  check_against(page, ShadowPage::Read, cell);
  check_against(page, ShadowPage::Strong, cell);
  last = own_;
}

bool RaceDetector::check(ShadowPage& page, uint64_t offset, int lane) {
  const Request& request = access_.request;
  lane_ = lane;
  thread_ = warp_.thread(lane);
  own_ = number_ * kLanes + lane;
  page.fit(request.size);
  const unsigned shift = page.cell_shift();
  bool fresh = false;
  for (uint64_t byte = 0; byte < static_cast<uint64_t>(request.size);
       byte += uint64_t{1} << shift) {
    const size_t cell = (offset + byte) >> shift;
    const AccessId* writes = page.records(ShadowPage::Write);
    const AccessId last = writes != nullptr ? writes[cell] : 0;
    if (request.type == AccessType::Write && !request.op->strong) {
      fresh |= last == 0;
      plain_write(page, cell, byte);
      continue;
    }
    // A thread that made the same store itself reads the same value whoever wins.
    if (unordered(last) &&
        !recent_.stored(warp_, lane, accesses_[last / kLanes].site, request.address[lane] + byte,
                        accesses_[last / kLanes].time)) {
      report(last, ShadowPage::Write);
    }
    const bool reads = request.type == AccessType::Read;
    if (page.records(reads ? ShadowPage::Strong : ShadowPage::Read) != nullptr) {
      check_against(page, reads ? ShadowPage::Strong : ShadowPage::Read, cell);
    }
    remember(page, reads ? ShadowPage::Read : ShadowPage::Strong, cell);
    if (!reads && (request.op->result_used || page.records(ShadowPage::Ticket) != nullptr)) {
      page.ensure(ShadowPage::Ticket)[cell] = request.op->result_used ? own_ : 0;
    }
  }
  checked_ |= lane_bit(lane);
  return fresh;
}

void RaceDetector::report(AccessId record, Role role) const {
  Block& block = warp_.block();

  const Request& request = access_.request;
  const WarpAccess& earlier = accesses_[record / kLanes];
  const Moment then = moment_of(record);
  const Site site = warp_.site_of(*request.op);
  const auto describe = [&](LaunchFinding& finding) {
    finding.other = {earlier.site, then.block, then.thread};
    if (role == ShadowPage::Read && request.type == AccessType::Atomic)
      finding.excusable_load = earlier.site;
    if (role == ShadowPage::Strong && request.type == AccessType::Read)
      finding.excusable_load = site;
    finding.details =
        finding::Race{request.type, role == ShadowPage::Read ? AccessType::Read : AccessType::Write,
                      between(then, order_.now(thread_))};
    finding.memory = offset_in(access_.region, request.address[lane_], request.op->element_size);
  };
  block.report(warp_, lane_, FindingKind::Race, site, describe, earlier.site);
}

}  // namespace warplab::sim
