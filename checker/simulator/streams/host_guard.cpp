#include "simulator/streams/host_guard.hpp"

#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <atomic>
#include <utility>

namespace warplab::sim {
namespace {

// A step takes some microseconds. After this many, a page that is shared with other data stays open
// until the next runtime call.
constexpr uint64_t kMostSteps = 200'000;
constexpr size_t kMostSpans = 4096;  // per allocation, since each is a mapping of the process

std::atomic<bool> g_any_guarded{false};

#ifdef __x86_64__
constexpr bool kCanStep = true;
greg_t* general_registers(void* registers) {
  return static_cast<ucontext_t*>(registers)->uc_mcontext.gregs;
}
void* instruction_of(void* registers) {
  return bit_cast<void*>(general_registers(registers)[REG_RIP]);
}
bool is_a_write(void* registers) { return general_registers(registers)[REG_ERR] / 2 % 2 == 1; }
void set_stepping(void* registers, bool on) {
  constexpr uint64_t kTrapFlag = 0x100;
  greg_t& flags = general_registers(registers)[REG_EFL];
  flags = static_cast<greg_t>((static_cast<uint64_t>(flags) & ~kTrapFlag) | (on ? kTrapFlag : 0));
}
#else
constexpr bool kCanStep = false;
void* instruction_of(void* registers) {
  return bit_cast<void*>(static_cast<ucontext_t*>(registers)->uc_mcontext.pc);
}
bool is_a_write(void* /*registers*/) { return false; }
void set_stepping(void* /*registers*/, bool /*on*/) {}
#endif

uint64_t page_size() {
  static const uint64_t kSize = sysconf(_SC_PAGESIZE);
  return kSize;
}

// The pages that hold nothing but the region. Our own allocations have a gap after them.
ByteRange own_pages(const Region& region) {
  constexpr uint64_t kGap = 4096;
  const uint64_t end =
      region.base + region.size + (region.kind == Region::Kind::Registered ? 0 : kGap - 1);
  return {round_up(region.base, page_size()), end / page_size() * page_size()};
}

void set_protection(const Region& region, ByteRange addresses, int protection) {
  const ByteRange own = own_pages(region);
  const uint64_t begin = std::max(addresses.begin, own.begin);
  const uint64_t end = std::min(addresses.end, own.end);
  if (begin < end) mprotect(bit_cast<void*>(begin), end - begin, protection);
}

// In a replay, the region's address is that of another process.
bool is_at_its_address(const Region& region) {
  return bit_cast<uint64_t>(region.data) == region.base;
}

}  // namespace

bool HostGuard::is_active() { return g_any_guarded.load(std::memory_order_relaxed); }

void HostGuard::open(Region& region) {
  const std::lock_guard lock(mutex_);
  if (guarded_.erase(&region) == 0) return;
  set_protection(region, own_pages(region), PROT_READ | PROT_WRITE);
  changed_.insert(&region);
}

void HostGuard::forget(Region& region) {
  open(region);
  changed_.erase(&region);
}

void HostGuard::note_wait() { changed_.insert(guarded_.begin(), guarded_.end()); }

void HostGuard::protect(Region& region) {
  std::array<std::vector<ByteRange>, 2> pages;  // that are read, and that are written
  if (!is_at_its_address(region)) return;
  queued_.any_unordered(region, point_, [&](const QueuedAccesses::Entry& entry) {
    ByteRanges own;
    for (const ByteRange& range : entry.touched.ranges.all())
      own.append({(region.base + range.begin) & ~(page_size() - 1),
                  round_up(region.base + range.end, page_size())});
    std::vector<ByteRange>& list = pages[entry.touched.type == AccessType::Read ? 0 : 1];
    list.insert(list.end(), own.all().begin(), own.all().end());
    return false;
  });
  const bool any = !pages[0].empty() || !pages[1].empty();
  for (size_t i = 0; i < pages.size(); ++i) {
    std::vector<ByteRange> spans = ByteRanges::from_any_order(std::move(pages[i])).all();
    spans.resize(std::min(spans.size(), kMostSpans));
    for (const ByteRange& span : spans)
      set_protection(region, span, i == 0 ? PROT_READ : PROT_NONE);
  }
  // During a host function it stays listed, since more of it may have to be protected afterwards.
  if (any || running_ != Work::Host) guarded_.insert(&region);
}

void HostGuard::update(const VectorClock& point, Work running) {
  if (std::exchange(running_, running) != running || point.ended != point_.ended) note_wait();
  point_ = point;
  for (Region* region : std::set<Region*>(changed_)) {
    open(*region);
    protect(*region);
  }
  changed_.clear();
  g_any_guarded = !guarded_.empty();
}

Region* HostGuard::guarded_region_at(uint64_t address) const {
  for (const std::set<Region*>* regions : {&guarded_, &changed_}) {
    for (Region* region : *regions) {
      if (address >= region->base &&
          address < std::max(own_pages(*region).end, region->base + region->size))
        return region;
    }
  }
  return nullptr;
}

bool HostGuard::report_race(Region& region, ByteRange range, AccessType type, void* instruction) {
  TouchedBytes access{&region, type};
  access.ranges.append(range);
  const QueuedAccesses::Entry* other = queued_.find_race(access, point_);
  if (other == nullptr) return false;
  QueuedAccesses::report({running_, CallStack::at_fault(instruction)}, access, *other);
  return true;
}

bool HostGuard::on_fault(uint64_t address, void* registers) {
  Region* region = guarded_region_at(address);
  if (region == nullptr) return false;
  const uint64_t offset = address - region->base;
  const uint64_t page = address & ~(page_size() - 1);
  const ByteRange in_page{page - std::min(page, region->base), page + page_size() - region->base};
  const bool is_written =
      queued_.any_unordered(*region, point_, [&](const QueuedAccesses::Entry& entry) {
        return entry.touched.type != AccessType::Read &&
               entry.touched.ranges.first_byte_in(in_page).has_value();
      });
  const AccessType type =
      !is_written || is_a_write(registers) ? AccessType::Write : AccessType::Read;
  if (report_race(*region, {offset, offset + 1}, type, instruction_of(registers))) {
    open(*region);
    return true;
  }
  set_protection(*region, {page, page + page_size()}, PROT_READ | PROT_WRITE);
  if (kCanStep && ++steps_ <= kMostSteps) {
    stepping_.push_back({region, page, is_written ? PROT_NONE : PROT_READ});
    set_stepping(registers, true);
  } else {
    changed_.insert(region);
  }
  return true;
}

bool HostGuard::on_step(void* registers) {
  if (steps_ == 0) return false;
  for (const OpenPage& page : std::exchange(stepping_, {})) {
    if (guarded_.count(page.region) > 0)
      set_protection(*page.region, {page.address, page.address + page_size()}, page.protection);
  }
  set_stepping(registers, false);
  return true;
}

void HostGuard::before_system_call(uint64_t address, uint64_t size, AccessType type) {
  Region* region = size > 0 ? guarded_region_at(address) : nullptr;
  if (region == nullptr) return;
  report_race(*region, {address - region->base, address - region->base + size}, type, nullptr);
  open(*region);
}

}  // namespace warplab::sim
