// The device's address space. Allocations lie far apart, and no address is used twice, so that a
// stray access, or one after cudaFree, hits nothing.
#pragma once

#include <map>
#include <memory>

#include <deque>
#include "simulator/machine/region.hpp"

namespace warplab::sim {

// Bytes that start as zero, and take up host memory only where they are touched.
class ZeroedMemory {
 public:
  ZeroedMemory() = default;
  // Null if the host refuses.
  explicit ZeroedMemory(size_t size);

  uint8_t* get() const { return memory_.get(); }
  // For memory that will be used all through. It then takes far fewer page faults.
  void prefer_large_pages() const;

  // Fills it with copies of its first `period` bytes. Large memory maps one copy many times over.
  void repeat(size_t period, size_t size);

 private:
  struct Release {
    size_t size;
    void operator()(uint8_t* memory) const;
  };
  std::unique_ptr<uint8_t, Release> memory_{nullptr, Release{0}};
};

class GlobalMemory {
 public:
  explicit GlobalMemory(uint64_t capacity) : capacity_(capacity) {}

  // Null if the device is full. The host cannot follow the address, unless the kind says it can.
  Region* allocate(uint64_t size, Region::Kind kind);
  Region* register_host(void* memory, uint64_t size);
  // Makes the next allocations that the host can reach take these addresses, as they did in the
  // process that is being replayed.
  void plan_host_addresses(const std::vector<uint64_t>& addresses);
  void repeat(Region& region, uint64_t period);
  void release(Region& region);

  // The live region that holds all those bytes, or null.
  Region* find(uint64_t address, uint64_t bytes = 1);
  // The region, live or freed, that a stray address most likely came from, or null.
  const Region* nearest(uint64_t address) const;

  // The live regions that the host can reach.
  const std::vector<Region*>& host_regions() const { return host_regions_; }
  uint64_t bytes_free() const;
  // The live regions that the program allocated, in the order of their addresses.
  std::vector<Region*> allocations();

  // Large pages would waste memory where only a sample of each allocation is touched.
  bool uses_large_pages = false;
  // find() calls this for a region that the host can reach, whose pages may be protected.
  std::function<void(Region&)> before_use;

 private:
  struct Allocation {
    Region region;
    ZeroedMemory data;
    ZeroedMemory written;
  };

  bool is_unused_host_range(uint64_t base, uint64_t size) const;

  uint64_t capacity_;
  std::deque<uint64_t> planned_addresses_;
  std::vector<Region*> host_regions_;
  std::map<uint64_t, Allocation> allocations_;
  uint64_t next_address_ = 0x2000'0000'0000;
  uint64_t bytes_used_ = 0;
  uint64_t allocations_made_ = 0;
};

}  // namespace warplab::sim
