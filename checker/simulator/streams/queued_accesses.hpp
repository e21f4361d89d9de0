// The bytes that work in streams may still be reading or writing, and the races with that work.
#pragma once

#include <deque>
#include <memory>

#include "simulator/host/host_lines.hpp"
#include "simulator/machine/byte_ranges.hpp"
#include "simulator/streams/stream_order.hpp"

namespace warplab::sim {

struct QueuedWork {
  Work work = Work::Host;
  CallStack call;
  std::string kernel;
  Ticket ticket;
  uint64_t graph_launch = 0;  // which launch of a graph it is part of, if any
};

class QueuedAccesses {
 public:
  struct Entry {
    std::shared_ptr<const QueuedWork> work;
    TouchedBytes touched;
  };

  explicit QueuedAccesses(const StreamOrder& order) : order_(order) {}

  // Calls `visit` for the region's entries that need not have ended at that point, newest first in
  // each stream, until it returns true.
  bool any_unordered(const Region& region, const VectorClock& point,
                     const std::function<bool(const Entry&)>& visit) const;
  // An entry that races with that access by work that starts at `point`, or null.
  const Entry* find_race(const TouchedBytes& access, const VectorClock& point) const;
  static void report(const QueuedWork& work, const TouchedBytes& access, const Entry& other);

  void add(std::shared_ptr<const QueuedWork> work, TouchedBytes touched);
  void forget(const Region& region) { by_region_.erase(&region); }
  // Forgets what the host has waited for.
  void forget_ended();

 private:
  const StreamOrder& order_;
  std::map<const Region*, std::map<uint32_t, std::deque<Entry>>> by_region_;  // and by stream
};

}  // namespace warplab::sim
