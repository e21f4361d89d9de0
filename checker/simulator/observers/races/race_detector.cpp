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

// Two strong accesses do not race, if each one's scope includes the other's thread. A volatile
// store counts as strong only where the other side reads it as a flag, or stores the same.
bool RaceDetector::is_harmless_pair(AccessId record, Role role) const {
  const Request& request = access_.request;
  const Op& op = *request.op;
  const WarpAccess& other = accesses_[record / kLanes];
  if (!op.strong || !other.strong) return false;
  const Block& block = warp_.block();
  if (other.block != block.index() && (op.scope == Scope::Block || other.block_scope)) return false;
  if (!op.is_volatile && !other.is_volatile) return true;

  // Within a warp, and where no loop polls, they are the old trick that relies on lockstep.
  const bool both_write = role == ShadowPage::Strong && request.type != AccessType::Read;
  if (op.is_volatile && other.is_volatile && !block.program().polls && !both_write &&
      access_.region.kind == Region::Kind::Shared && other.warp == warp_.index())
    return false;
  if (!both_write || block.program().debug || op.result_used || other.reads_flag) return true;
  if (request.type != AccessType::Write || other.is_atomic) return false;
  // An earlier lane of this same instruction has not stored yet.
  const uint8_t* held =
      record / kLanes == number_ && has_lane(checked_, static_cast<int>(record % kLanes))
          ? access_.data + static_cast<ptrdiff_t>(record % kLanes) * request.size
          : access_.region.data + access_.offset(lane_);
  return std::memcmp(access_.data + ptrdiff_t{lane_} * request.size, held, request.size) == 0;
}

void RaceDetector::check_against(ShadowPage& page, Role first, size_t cell) {
  const AccessId* tickets =
      first == ShadowPage::Strong ? page.records(ShadowPage::Ticket) : nullptr;
  if (tickets != nullptr && tickets[cell] >= floor_ && !unordered(tickets[cell])) return;
  for (const Role role : {first, static_cast<Role>(first + 1)}) {
    const AccessId* records = page.records(role);
    if (records == nullptr || records[cell] < floor_) continue;
    if (!is_harmless_pair(records[cell], first) && unordered(records[cell])) {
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
    // In parallel this is not noted, but any race makes the launch run again in order.
    Launch& launch = warp_.block().launch();
    if (!launch.parallel())
      launch.findings().note_contended_store(warp_.site_of(*access_.request.op));
    // Two stores of one value are no race, and the first has been held against the reads.
    if (std::memcmp(wanted, held, size_t{1} << page.cell_shift()) == 0) return;
    report(last, ShadowPage::Write);
  }
  check_against(page, ShadowPage::Read, cell);
  check_against(page, ShadowPage::Strong, cell);
  last = own_;
}

// Whether the records are too old to matter, or are all from one earlier access that surely comes
// first: one by these very threads, or one before a barrier. A lane has 1 << shift cells.
bool RaceDetector::are_all_before(const AccessId* records, unsigned cells, unsigned shift,
                                  int first) const {
  const AccessId start = records[0];
  const AccessId floor = floor_;
  AccessId recent = 0;
  AccessId differences = 0;
  for (int i = 0; i < static_cast<int>(cells); ++i) {
    recent |= records[i] >= floor ? 1 : 0;
    differences |= records[i] ^ (start + (i >> static_cast<int>(shift)));
  }
  if (recent == 0) return true;
  if (differences != 0 || start < floor || records[cells - 1] / kLanes != start / kLanes)
    return false;
  return order_.precedes_whole_run(moment_of(start), warp_.thread(first));
}

bool RaceDetector::check(ShadowPage& page, uint64_t offset, int first, int count) {
  const Request& request = access_.request;
  page.fit(request.size);
  const unsigned shift = __builtin_ctz(request.size) - page.cell_shift();
  const size_t cell = offset >> page.cell_shift();
  const unsigned cells = static_cast<unsigned>(count) << shift;
  const auto is_settled = [&](Role role) {
    const AccessId* records = page.records(role);
    return records == nullptr || are_all_before(records + cell, cells, shift, first);
  };
  // Nearly always no record needs a closer look, and the whole run's are replaced at once.
  const bool reads = request.type == AccessType::Read;
  if (!request.op->strong && is_settled(ShadowPage::Write) && is_settled(ShadowPage::Read) &&
      (reads || is_settled(ShadowPage::OtherRead)) && is_settled(ShadowPage::Strong) &&
      is_settled(ShadowPage::OtherStrong)) {
    AccessId* const records = page.ensure(reads ? ShadowPage::Read : ShadowPage::Write) + cell;
    const bool fresh = !reads && (records[0] == 0 || records[cells - 1] == 0);
    const AccessId own = number_ * kLanes + first;
    for (int i = 0; i < static_cast<int>(cells); ++i)
      records[i] = own + (i >> static_cast<int>(shift));
    checked_ |= kAllLanes >> (kLanes - count) << first;
    return fresh;
  }
  bool fresh = false;
  for (int i = 0; i < count; ++i)
    fresh |= check_lane(page, offset + static_cast<uint64_t>(i) * request.size, first + i);
  return fresh;
}

bool RaceDetector::check_lane(ShadowPage& page, uint64_t offset, int lane) {
  const Request& request = access_.request;
  lane_ = lane;
  thread_ = warp_.thread(lane);
  own_ = number_ * kLanes + lane;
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
    if (!reads && warp_.block().program().has_racy_strong_pairs)
      check_against(page, ShadowPage::Strong, cell);
    remember(page, reads ? ShadowPage::Read : ShadowPage::Strong, cell);
    if (!reads && (request.op->result_used || page.records(ShadowPage::Ticket) != nullptr)) {
      page.ensure(ShadowPage::Ticket)[cell] = request.op->result_used ? own_ : 0;
    }
  }
  checked_ |= lane_bit(lane);
  return fresh;
}

// As far as this one pair shows. Findings::causes() may find a closer reason.
finding::Race::Reason RaceDetector::reason_for(AccessId record) const {
  using Reason = finding::Race::Reason;
  const Op& op = *access_.request.op;
  const WarpAccess& earlier = accesses_[record / kLanes];
  if (op.strong && earlier.strong && earlier.block != warp_.block().index() &&
      (op.scope == Scope::Block || earlier.block_scope))
    return Reason::BlockScopedAtomic;
  if (warp_.block().shape().cooperative != 0 && warp_.block().program().uses_grid_barrier &&
      earlier.block != warp_.block().index())
    return Reason::MissingGridBarrier;
  const Signals::Link link = signals_.link_to(moment_of(record), warp_);
  const bool one_is_atomic = (op.form == Form::Atomic) != earlier.is_atomic;
  if (link == Signals::Link::Lock && !one_is_atomic) return Reason::LockWithoutFence;
  if (link == Signals::Link::Flag) return Reason::FlagWithoutFence;
  return one_is_atomic ? Reason::PlainAgainstAtomic : Reason::Unordered;
}

void RaceDetector::report(AccessId record, Role role) const {
  Block& block = warp_.block();
  const Request& request = access_.request;
  const Op& op = *request.op;
  const WarpAccess& earlier = accesses_[record / kLanes];
  const Moment then = moment_of(record);
  const Site site = warp_.site_of(op);
  LaunchFinding& finding =
      block.launch().note_finding(FindingKind::Race, site, earlier.site, block.index(), thread_);
  if (finding.count == 1) {
    finding.other = {earlier.site, then.block, then.thread};
    if (role == ShadowPage::Read && request.type == AccessType::Atomic)
      finding.excusable_load = earlier.site;
    if (role == ShadowPage::Strong && request.type == AccessType::Read && !op.strong)
      finding.excusable_load = site;
    finding::Race race{request.type,
                       role == ShadowPage::Read ? AccessType::Read : AccessType::Write,
                       finding::Race::Between::Lanes, reason_for(record)};
    if (earlier.is_atomic) race.other_type = AccessType::Atomic;
    race.is_volatile = op.is_volatile || earlier.is_volatile;
    race.has_block_fences = block.program().has_block_fences;
    if (role == ShadowPage::Strong && op.strong && request.type != AccessType::Read &&
        race.reason != finding::Race::Reason::BlockScopedAtomic)
      finding.possible_flag = request.address[lane_];
    barriers_.find_attempt(site, earlier.site, race);
    finding.details = race;
    finding.memory = offset_in(access_.region, request.address[lane_], op.element_size);
  }
  auto& race = std::get<finding::Race>(finding.details);
  race.between = std::max(race.between, between(then, order_.now(thread_)));
  if (then.block == block.index())
    barriers_.note_race({site, then.block, thread_}, {earlier.site, then.block, then.thread},
                        finding.memory);
  race.has_read |= role == ShadowPage::Read || request.type == AccessType::Read;
  if (request.type == AccessType::Write && role != ShadowPage::Read && !earlier.is_atomic)
    block.launch().findings().note_contended_store(site);
}

}  // namespace warplab::sim
