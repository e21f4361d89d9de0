#include "simulator/streams/stream_order.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

bool includes(const VectorClock& clock, const Ticket& work) {
  const auto found = clock.ended.find(work.stream);
  return found != clock.ended.end() && found->second >= work.nth;
}

}  // namespace

void StreamOrder::join(VectorClock& clock, const VectorClock& other) const {
  clock.time_us = std::max(clock.time_us, other.time_us);
  for (const auto& [stream, nth] : other.ended)
    clock.ended[stream] = std::max(clock.ended[stream], nth);
  for (auto entry = clock.ended.begin(); entry != clock.ended.end();)
    entry = has_ended(Ticket{entry->first, entry->second}) ? clock.ended.erase(entry)
                                                           : std::next(entry);
}

void StreamOrder::spread(StreamId stream) {
  if (stream.blocking != 0) join(blocking_streams_, streams_[stream.number]);
  join(everything_, streams_[stream.number]);
}

const VectorClock& StreamOrder::reach(StreamId stream) {
  VectorClock& clock = streams_[stream.number];
  if (stream.number == StreamId::kLegacy) {
    join(clock, blocking_streams_);
  } else if (stream.blocking != 0) {
    join(clock, streams_[StreamId::kLegacy]);
  }
  clock.time_us = std::max(clock.time_us, host_us);
  return clock;
}

Ticket StreamOrder::add_work(StreamId stream, double end_us) {
  const Ticket work{stream.number, ++queued_[stream.number]};
  join(streams_[stream.number], {{{work.stream, work.nth}}, end_us});
  spread(stream);
  return work;
}

void StreamOrder::stream_waits_for(StreamId stream, const VectorClock& point) {
  reach(stream);
  join(streams_[stream.number], point);
  spread(stream);
}

bool StreamOrder::host_waits_for(const VectorClock& point) {
  const bool waits = !has_ended(point);
  host_us = std::max(host_us, point.time_us);
  for (const auto& [stream, nth] : point.ended)
    host_.ended[stream] = std::max(host_.ended[stream], nth);
  return waits;
}

bool StreamOrder::has_ended(const Ticket& work) const { return includes(host_, work); }

bool StreamOrder::has_ended(const VectorClock& point) const {
  return std::all_of(point.ended.begin(), point.ended.end(), [&](const auto& entry) {
    return has_ended(Ticket{entry.first, entry.second});
  });
}

bool StreamOrder::precedes(const Ticket& work, const VectorClock& point) const {
  return has_ended(work) || includes(point, work);
}

}  // namespace warplab::sim
