// The device's address space. Allocations lie far apart, and no address is used twice, so that a
// stray access, or one after cudaFree, hits nothing.
#pragma once

#include <map>
#include <memory>

#include "simulator/machine/region.hpp"

namespace warplab::sim {

// Bytes that start as zero, and take up host memory only where they are touched.
class ZeroedMemory {
 public:
  ZeroedMemory() = default;
  // Null if the host refuses.
  explicit ZeroedMemory(size_t size);

  uint8_t* get() const { return memory_.get(); }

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
  void release(Region& region);
  // Everything that the program allocated, which is what has a `find_name`.
  void release_all();

  // The live region that holds all those bytes, or null.
  Region* find(uint64_t address, uint64_t bytes = 1);
  // The region, live or freed, that a stray address most likely came from, or null.
  const Region* nearest(uint64_t address) const;

  uint64_t bytes_free() const;

 private:
  struct Allocation {
    Region region;
    ZeroedMemory data;
    ZeroedMemory written;
  };

  uint64_t capacity_;
  std::map<uint64_t, Allocation> allocations_;
  uint64_t next_address_ = 0x2000'0000'0000;
  uint64_t bytes_used_ = 0;
  uint64_t allocations_made_ = 0;
};

}  // namespace warplab::sim
