// The order that streams, events and waits impose on queued work, and the time at which it runs.
//
// The simulator does each piece of work as soon as it is queued, which is one order that CUDA
// allows. These vector clocks say which other orders CUDA would allow too.
#pragma once

#include <cstdint>
#include <map>

namespace warplab::sim {

struct StreamId {
  static constexpr uint32_t kLegacy = 0;

  uint32_t number = kLegacy;
  uint32_t blocking = 1;  // 1 if it and the legacy default stream wait for each other
};

// One piece of work: the nth of its stream.
struct Ticket {
  uint32_t stream = 0;
  uint64_t nth = 0;
};

// The work that has surely ended at some point, and the time of that point.
struct VectorClock {
  std::map<uint32_t, uint64_t> ended;  // for each stream. What the host has waited for is left out
  double time_us = 0;
};

class StreamOrder {
 public:
  // The point that the stream has reached, once it has waited for what it must.
  const VectorClock& reach(StreamId stream);
  // Call after reach().
  Ticket add_work(StreamId stream, double end_us);
  void stream_waits_for(StreamId stream, const VectorClock& point);
  // Returns false if there was nothing to wait for.
  bool host_waits_for(const VectorClock& point);
  const VectorClock& everything() const { return everything_; }

  bool has_ended(const Ticket& work) const;  // as far as the host knows
  bool has_ended(const VectorClock& point) const;
  bool precedes(const Ticket& work, const VectorClock& point) const;

  double host_us = 0;

 private:
  void join(VectorClock& clock, const VectorClock& other) const;
  void spread(StreamId stream);

  std::map<uint32_t, VectorClock> streams_;
  std::map<uint32_t, uint64_t> queued_;
  VectorClock host_;
  VectorClock blocking_streams_;
  VectorClock everything_;
};

}  // namespace warplab::sim
