// Finds the likely mistakes that get warnings: leaks, and values that cudaMemset cannot set.
#pragma once

#include <map>

#include "simulator/host/host_lines.hpp"
#include "simulator/machine/byte_ranges.hpp"

namespace warplab::sim {

class LeakCheck {
 public:
  void note_allocation(const Region& region, CallStack call);
  void note_release(const Region& region) { live_.erase(region.serial); }
  // Allocations count as made in one round for as long as this is on.
  void set_round(bool on) { round_ = on ? ++rounds_ : 0; }

  // Warns about each line with live allocations, if it has at least that many.
  void report(size_t fewest_allocations) const;
  // The same for the lines whose live allocations are from several rounds.
  void report_repeats() const;

 private:
  struct Allocation {
    const Region* region;
    CallStack call;
    uint64_t round;
  };
  using Allocations = std::vector<const Allocation*>;

  void report_if(const std::function<bool(const Allocations&)>& is_leak) const;

  std::map<uint64_t, Allocation> live_;  // by Region::serial
  uint64_t round_ = 0;
  uint64_t rounds_ = 0;
};

class MemsetCheck {
 public:
  void note_fill(Region& region, ByteRange range, int value, const CallStack& call);
  // A fill gets its warning when a kernel reads it as elements that are wider than a byte.
  void note_use(const TouchedBytes& touched);

 private:
  struct Fill {
    ByteRange range;
    int value;
    CallStack call;
  };
  std::map<uint64_t, Fill> odd_fills_;  // by Region::serial
};

}  // namespace warplab::sim
