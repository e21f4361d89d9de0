#include "simulator/machine/global_memory.hpp"

#include <sys/mman.h>

#include <cstdlib>

#include <unistd.h>
#include <numeric>
#include "simulator/program/program.hpp"
#include "support/files.hpp"

namespace warplab::sim {
namespace {

using Kind = Region::Kind;

constexpr size_t kWorthMapping = 128 << 10;
constexpr uint64_t kAlignment = 512;
constexpr uint64_t kHostGap = 4096;    // on both sides of memory that the host can reach
constexpr uint64_t kReach = 32 << 20;  // how far from a region an address may be and still be its
constexpr uint64_t kUsedByTheDriver = 520 << 20;

// A program that allocates in a loop must not run out of addresses.
uint64_t gap_after(size_t allocations) {
  if (allocations < 4096) return uint64_t{1} << 30U;
  return allocations < 100'000 ? 2 * kReach : 1 << 16;
}

bool takes_device_memory(Kind kind) { return kind != Kind::Pinned && kind != Kind::Registered; }

}  // namespace

ZeroedMemory::ZeroedMemory(size_t size) {
  void* memory = size < kWorthMapping ? std::calloc(size + 1, 1)
                                      : mmap(nullptr, size, PROT_READ | PROT_WRITE,
                                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory != MAP_FAILED) memory_ = {static_cast<uint8_t*>(memory), Release{size}};
}

void ZeroedMemory::prefer_large_pages() const {
  constexpr size_t kLargest = size_t{1} << 30U;  // a larger one is seldom touched all through
  const size_t size = memory_.get_deleter().size;
  if (size >= kWorthMapping && size <= kLargest) madvise(get(), size, MADV_HUGEPAGE);
}

void ZeroedMemory::repeat(size_t period, size_t size) {
  constexpr size_t kSmallestPiece = 2 << 20;
  const size_t piece = round_up(kSmallestPiece, std::lcm<size_t>(period, sysconf(_SC_PAGESIZE)));
  const size_t copied = std::min(piece, size);
  for (size_t at = period; at < copied; at += period)
    std::memcpy(get() + at, get(), std::min(period, copied - at));
  if (copied == size) return;

  const Descriptor file(memfd_create("warplab-piece", MFD_CLOEXEC));
  if (write(file.get(), get(), piece) != static_cast<ssize_t>(piece)) throw std::bad_alloc();
  for (size_t at = piece; at < size; at += piece) {
    if (mmap(get() + at, std::min(piece, size - at), PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, file.get(), 0) == MAP_FAILED)
      throw std::bad_alloc();
  }
}

void ZeroedMemory::Release::operator()(uint8_t* memory) const {
  if (size < kWorthMapping) {
    std::free(memory);
  } else {
    munmap(memory, size);
  }
}

Region* GlobalMemory::allocate(uint64_t size, Kind kind) {
  if (size > (takes_device_memory(kind) ? bytes_free() : capacity_)) return nullptr;
  // An index that overflows goes as far back as the array is long, and must hit nothing there.
  constexpr uint64_t kLargeEnoughToOverflow = uint64_t{1} << 30U;
  if (size >= kLargeEnoughToOverflow) next_address_ += 2 * round_up(size, kAlignment);
  Allocation allocation{{kind, next_address_, size}};
  Region& region = allocation.region;
  region.serial = ++allocations_made_ << 32U;
  const bool on_host = region.host_can_reach();
  allocation.data = ZeroedMemory(size + (on_host ? 3 * kHostGap : 0));
  if (!on_host) allocation.written = ZeroedMemory(size);
  if (allocation.data.get() == nullptr || (!on_host && allocation.written.get() == nullptr))
    return nullptr;

  if (uses_large_pages && !on_host) {
    allocation.data.prefer_large_pages();
    allocation.written.prefer_large_pages();
  }
  region.data = allocation.data.get();
  region.written = allocation.written.get();
  // What the host stores directly cannot be seen, and variables start as zeros.
  region.all_written = on_host || kind == Kind::Variable || kind == Kind::Constant;
  if (on_host && !planned_addresses_.empty()) {
    region.base = planned_addresses_.front();
    planned_addresses_.pop_front();
    if (!is_unused_host_range(region.base, size)) return nullptr;
    allocations_.erase(allocations_.lower_bound(region.base),
                       allocations_.lower_bound(region.base + size));
  } else if (on_host) {
    const auto start = reinterpret_cast<uint64_t>(region.data);
    region.base = round_up(start + kHostGap, kHostGap);
    region.data += region.base - start;
    // The host may be giving out addresses again that freed regions had.
    allocations_.erase(allocations_.lower_bound(start),
                       allocations_.upper_bound(region.base + size));
  } else {
    next_address_ += round_up(size, kAlignment) + gap_after(allocations_.size());
  }
  if (takes_device_memory(kind)) bytes_used_ += round_up(size, kAlignment);
  const uint64_t base = region.base;
  Region* made = &(allocations_[base] = std::move(allocation)).region;
  if (on_host) host_regions_.push_back(made);
  return made;
}

void GlobalMemory::plan_host_addresses(const std::vector<uint64_t>& addresses) {
  planned_addresses_.assign(addresses.begin(), addresses.end());
}

bool GlobalMemory::is_unused_host_range(uint64_t base, uint64_t size) const {
  constexpr uint64_t kEndOfDeviceAddresses = 0x5000'0000'0000;
  const auto overlaps = [&](uint64_t begin, uint64_t end) {
    return base < end && begin < base + size;
  };
  const auto taken = [&](const Region* other) {
    return overlaps(other->base, other->base + other->size);
  };
  return size > 0 && base + size > base && !overlaps(kSharedWindow, kEndOfDeviceAddresses) &&
         std::none_of(host_regions_.begin(), host_regions_.end(), taken);
}

void GlobalMemory::repeat(Region& region, uint64_t period) {
  allocations_.at(region.base).data.repeat(period, region.size);
  region.all_written = true;
}

Region* GlobalMemory::register_host(void* memory, uint64_t size) {
  const auto base = reinterpret_cast<uint64_t>(memory);
  allocations_[base] = {{Kind::Registered, base, size, static_cast<uint8_t*>(memory)}};
  allocations_[base].region.all_written = true;
  allocations_[base].region.serial = ++allocations_made_ << 32U;
  return host_regions_.emplace_back(&allocations_[base].region);
}

void GlobalMemory::release(Region& region) {
  if (takes_device_memory(region.kind)) bytes_used_ -= round_up(region.size, kAlignment);
  region.freed = true;
  host_regions_.erase(std::remove(host_regions_.begin(), host_regions_.end(), &region),
                      host_regions_.end());
  region.last_store = nullptr;
  Allocation& allocation = allocations_.at(region.base);
  allocation.data = ZeroedMemory();
  allocation.written = ZeroedMemory();
}

std::vector<Region*> GlobalMemory::allocations() {
  std::vector<Region*> live;
  for (auto& [base, allocation] : allocations_) {
    if (!allocation.region.freed && allocation.region.find_name) live.push_back(&allocation.region);
  }
  return live;
}

Region* GlobalMemory::find(uint64_t address, uint64_t bytes) {
  auto after = allocations_.upper_bound(address);
  if (after == allocations_.begin()) return nullptr;
  Region& region = (--after)->second.region;
  if (region.freed || !region.holds(address, bytes)) return nullptr;
  if (region.host_can_reach() && before_use) before_use(region);
  return &region;
}

const Region* GlobalMemory::nearest(uint64_t address) const {
  const Region* best = nullptr;
  uint64_t best_distance = ~uint64_t{0};
  const auto consider = [&](const Region& region) {
    const uint64_t end = region.base + region.size;
    const uint64_t distance =
        address < region.base ? region.base - address : address - std::min(address, end);
    const uint64_t reach = region.host_can_reach() ? kHostGap : kReach + 8 * region.size;
    if (distance >= std::min(best_distance, reach)) return;
    best = &region;
    best_distance = distance;
  };
  const auto after = allocations_.upper_bound(address);
  if (after != allocations_.begin()) consider(std::prev(after)->second.region);
  if (after != allocations_.end()) consider(after->second.region);
  return best;
}

uint64_t GlobalMemory::bytes_free() const {
  const uint64_t used = kUsedByTheDriver + bytes_used_;
  return used < capacity_ ? capacity_ - used : 0;
}

}  // namespace warplab::sim
