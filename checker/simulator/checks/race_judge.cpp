#include "simulator/checks/race_judge.hpp"

#include <fmt/format.h>

#include "simulator/checks/bounds.hpp"

namespace warplab::sim {
namespace {

int distance(const Moment& a, const Moment& b) {
  if (a.block != b.block) return 3;
  if (a.thread / kLanes != b.thread / kLanes) return 2;
  return a.thread != b.thread ? 1 : 0;
}

const char* cure_for(const Moment& a, const Moment& b, bool same_line, bool both_write) {
  if (a.block != b.block) {
    return "__syncthreads() does not reach across blocks: write to a separate array, use an "
           "atomic, or split the kernel in two";
  }
  if (same_line && both_write)
    return "Give each thread its own element, or use an atomic such as atomicAdd";
  if (distance(a, b) == 1) {
    return "Put a barrier between the two: __syncthreads(), or __syncwarp() within one warp, whose "
           "lanes need not run in step";
  }
  return "Put __syncthreads() between the two, or use an atomic";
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
bool RaceJudge::both_strong(Record record) const {
  const Op& op = *access_.request.op;
  const Touch& other = touches_[record / kLanes];
  if (!op.strong || !other.strong) return false;
  const bool lockstep = op.is_volatile && other.is_volatile && !warp_.block().program().polls &&
                        access_.region.kind == Region::Kind::Shared && other.warp == warp_.index();
  return !lockstep;
}

void RaceJudge::check_against(ShadowPage& page, Role first, size_t cell) {
  const Record* tickets = first == ShadowPage::Strong ? page.records(ShadowPage::Ticket) : nullptr;
  if (tickets != nullptr && tickets[cell] >= floor_ && !unordered(tickets[cell])) return;
  for (const Role role : {first, static_cast<Role>(first + 1)}) {
    const Record* records = page.records(role);
    if (records == nullptr || records[cell] < floor_) continue;
    if (!both_strong(records[cell]) && unordered(records[cell])) {
      report(records[cell], first);
      return;
    }
  }
}

void RaceJudge::remember(ShadowPage& page, Role first, size_t cell) {
  Record& one = page.ensure(first)[cell];
  if (one < floor_ || order_.surely_precedes(moment_of(one), thread_)) {
    one = own_;
    return;
  }
  Record& two = page.ensure(static_cast<Role>(first + 1))[cell];
  const Moment kept = moment_of(one);
  if (two < floor_ || distance(kept, order_.now(thread_)) >= distance(kept, moment_of(two)))
    two = own_;
}

void RaceJudge::plain_write(ShadowPage& page, size_t cell, uint64_t byte) {
  Record& last = page.ensure(ShadowPage::Write)[cell];
  if (unordered(last)) {
    // In parallel, the other block's bytes may not have landed yet.
    if (moment_of(last).block != order_.now(thread_).block) warp_.block().launch().require_order();
    const uint8_t* wanted = access_.data + ptrdiff_t{lane_} * access_.request.size + byte;
    const uint8_t* held = access_.region.data + access_.offset(lane_) + byte;
    // An earlier lane of this same instruction has not stored yet.
    if (last / kLanes == touch_ && has_lane(judged_, static_cast<int>(last % kLanes)) &&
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

bool RaceJudge::judge(ShadowPage& page, uint64_t offset, int lane) {
  const Request& request = access_.request;
  lane_ = lane;
  thread_ = warp_.thread(lane);
  own_ = touch_ * kLanes + lane;
  page.fit(request.size);
  const unsigned shift = page.cell_shift();
  bool fresh = false;
  for (uint64_t byte = 0; byte < static_cast<uint64_t>(request.size);
       byte += uint64_t{1} << shift) {
    const size_t cell = (offset + byte) >> shift;
    const Record* writes = page.records(ShadowPage::Write);
    const Record last = writes != nullptr ? writes[cell] : 0;
    if (request.intent == Intent::Write && !request.op->strong) {
      fresh |= last == 0;
      plain_write(page, cell, byte);
      continue;
    }
    // A thread that made the same store itself reads the same value whoever wins.
    if (unordered(last) &&
        !recent_.stored(warp_, lane, touches_[last / kLanes].site, request.address[lane] + byte,
                        touches_[last / kLanes].time)) {
      report(last, ShadowPage::Write);
    }
    const bool reads = request.intent == Intent::Read;
    if (page.records(reads ? ShadowPage::Strong : ShadowPage::Read) != nullptr) {
      check_against(page, reads ? ShadowPage::Strong : ShadowPage::Read, cell);
    }
    remember(page, reads ? ShadowPage::Read : ShadowPage::Strong, cell);
    if (!reads && (request.op->result_used || page.records(ShadowPage::Ticket) != nullptr)) {
      page.ensure(ShadowPage::Ticket)[cell] = request.op->result_used ? own_ : 0;
    }
  }
  judged_ |= lane_bit(lane);
  return fresh;
}

void RaceJudge::report(Record record, Role role) const {
  Block& block = warp_.block();
  Launch& launch = block.launch();
  const Request& request = access_.request;
  const Touch& touch = touches_[record / kLanes];
  const Moment then = moment_of(record);
  const Site site = warp_.site_of(*request.op);
  const auto describe = [&](Finding& finding) {
    constexpr std::array kDoes{"reads", "writes", "updates"};
    const char* other_does = role == ShadowPage::Read ? "reads" : "writes";
    finding.other = {touch.site, then.block, then.thread};
    if (role == ShadowPage::Read && request.intent == Intent::Atomic)
      finding.excusable_load = touch.site;
    if (role == ShadowPage::Strong && request.intent == Intent::Read) finding.excusable_load = site;
    finding.message = fmt::format(
        "{} {}, which {} {} at {}, and nothing orders the two. {}",
        kDoes.at(static_cast<size_t>(request.intent)),
        describe_place(launch, access_.region, static_cast<int64_t>(access_.offset(lane_)),
                       request.op->element_size, finding),
        launch.describe(*finding.other), other_does, launch.describe(touch.site, site),
        cure_for(then, order_.now(thread_), touch.site == site, request.intent != Intent::Read));
  };
  block.report(warp_, lane_, Kind::Race, site, describe, touch.site);
}

}  // namespace warplab::sim
