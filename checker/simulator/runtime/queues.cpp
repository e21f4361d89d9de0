#include "simulator/runtime/queues.hpp"

#include "model/gpu/estimate.hpp"
#include "model/protocol/simulator_environment.hpp"
#include "simulator/host/messages.hpp"
#include "support/text.hpp"

namespace warplab::sim {

void Effects::touch(Region& region, AccessType type, uint64_t offset, uint64_t size) {
  auto own = std::find_if(touched.begin(), touched.end(), [&](const TouchedBytes& known) {
    return known.region == &region && known.type == type &&
           known.ranges.all().back().begin <= offset;
  });
  if (own == touched.end()) own = touched.insert(own, {&region, type});
  own->ranges.append({offset, offset + size});
}

Queues::Queues(const Recorder& recorder, const LaunchOptions& options)
    : profile(environment(kProfileVariable).empty()
                  ? h100_profile()
                  : parse_device_profile(environment(kProfileVariable), kProfileVariable)),
      recorder_(recorder),
      options_(options) {}

void Queues::begin(StreamId stream, Work work, CallStack call, uint64_t graph_launch) {
  recorder_.add({Operation::Kind::BeginWork, bit_cast<uint64_t>(stream), graph_launch,
                 static_cast<uint64_t>(work)});
  several_streams_ |= stream.number != StreamId::kLegacy;
  current_ = {work, std::move(call), "", {stream.number}, graph_launch};
  current_stream_ = stream;
  effects_ = {
      {work, work == Work::Kernel || work == Work::Memset ? Engine::Compute : Engine::None}};
}

void Queues::note_host_store(uint64_t bytes) {
  order_.host_us +=
      options_.scale * static_cast<double>(bytes) / profile.pageable_upload_bytes_per_us;
}

void Queues::note_pinning(uint64_t bytes) {
  if (!options_.is_scale_model() || !options_.timeline) return;
  TimelineEntry entry{Work::Host, Engine::None};
  entry.start_us = order_.host_us;
  note_host_store(bytes);
  entry.end_us = order_.host_us;
  timeline.add(entry, CallStack::here());
}

void Queues::estimate_transfer(TimelineEntry& entry) const {
  entry.bytes *= options_.scale;
  if (entry.engine == Engine::Compute) {
    entry.busy_us =
        floor_estimate_us(entry.work == Work::Copy ? entry.bytes : 0, entry.bytes, profile) -
        profile.launch_us + profile.next_launch_us;
  } else if (entry.engine != Engine::None) {
    entry.busy_us = transfer_us(entry.bytes, entry.engine, entry.pageable, profile);
  }
}

void Queues::end() {
  if (!current_) return;
  recorder_.add({Operation::Kind::EndWork});
  const auto work = std::make_shared<QueuedWork>(std::move(*current_));
  current_.reset();
  TimelineEntry& entry = effects_.entry;
  work->kernel = entry.kernel;
  entry.stream = static_cast<int>(current_stream_.number);
  entry.in_graph = work->graph_launch != 0;
  if (work->work != Work::Kernel) estimate_transfer(entry);
  if (!entry.in_graph && entry.engine != Engine::None) order_.host_us += profile.call_us;

  const VectorClock& point = order_.reach(current_stream_);
  for (const TouchedBytes& touched : effects_.touched) {
    if (const QueuedAccesses::Entry* other = queued_.find_race(touched, point))
      QueuedAccesses::report(*work, touched, *other);
    if (work->work != Work::Memset) memset_check.note_use(touched);
  }
  timeline.schedule(entry, point.time_us);
  work->ticket = order_.add_work(current_stream_, entry.end_us);
  // The driver copies pageable memory through a buffer of its own, which keeps the host busy.
  if (entry.pageable) order_.host_us = std::max(order_.host_us, entry.end_us - profile.copy_us);
  if (options_.timeline && entry.engine != Engine::None) timeline.add(entry, work->call);

  for (TouchedBytes& touched : effects_.touched) {
    if (touched.region->host_can_reach()) guard_.note_change(*touched.region);
    queued_.add(work, std::move(touched));
  }
  if (work->work != Work::Kernel) return;
  last_launch_ = work;
  ++launches_;
}

void Queues::set_mark(Mark mark, StreamId stream) {
  recorder_.add({Operation::Kind::SetMark, bit_cast<uint64_t>(stream), 0, mark});
  order_.stream_waits_for(stream, {});
  const VectorClock& clock = order_.reach(stream);
  marks_[mark] = {clock, last_launch_, launches_,
                  !last_launch_ || order_.precedes(last_launch_->ticket, clock)};
}

void Queues::stream_waits(StreamId stream, Mark mark) {
  recorder_.add({Operation::Kind::StreamWaits, bit_cast<uint64_t>(stream), 0, mark});
  order_.stream_waits_for(stream, marks_[mark].clock);
}

void Queues::finish_wait(const VectorClock& point) {
  const double start_us = order_.host_us;
  if (!order_.host_waits_for(point)) return;
  order_.host_us += profile.wait_us;
  queued_.forget_ended();
  guard_.note_wait();
  if (!options_.timeline) return;
  TimelineEntry entry{Work::Host, Engine::None};
  std::tie(entry.start_us, entry.end_us) = std::tie(start_us, order_.host_us);
  timeline.add(entry, CallStack::here());
}

void Queues::host_waits(Mark mark) {
  recorder_.add({Operation::Kind::HostWaitsForMark, 0, 0, mark});
  finish_wait(marks_[mark].clock);
}

void Queues::host_waits(StreamId stream) {
  recorder_.add({Operation::Kind::HostWaitsForStream, bit_cast<uint64_t>(stream)});
  finish_wait(order_.reach(stream));
}

void Queues::host_waits_for_all() {
  recorder_.add({Operation::Kind::HostWaitsForAll});
  finish_wait(order_.everything());
}

double Queues::microseconds_between(Mark start, Mark stop) {
  constexpr double kBetweenEventsUs = 1;
  using Reason = warning::Timing::Reason;
  const Point& first = marks_[start];
  const Point& last = marks_[stop];
  const auto warn = [&](Reason reason) {
    send_message(
        Warning{warning::Timing{reason, last.last_launch->call.line()}, CallStack::here().line()});
  };
  if (last.launches > first.launches) {
    // Work in other streams may be left out on purpose, but not if there is no other work.
    if (last.clock.ended == first.clock.ended && !last.includes_last_launch) {
      warn(Reason::EventsInOtherStream);
    } else if (!order_.has_ended(last.clock)) {
      warn(Reason::EventWithoutWait);
    }
  }
  const double elapsed_us = last.clock.time_us - first.clock.time_us;
  return start == stop || elapsed_us < 0 ? elapsed_us : elapsed_us + kBetweenEventsUs;
}

void Queues::note_clock_read() {
  const std::optional<uint64_t> before = std::exchange(launches_at_clock_read_, launches_);
  if (!before || *before == launches_ || order_.has_ended(last_launch_->ticket)) return;
  const CallStack call = CallStack::here();
  if (call.line().file.empty()) return;
  send_message(
      Warning{warning::Timing{warning::Timing::Reason::ClockWithoutWait, last_launch_->call.line()},
              call.line()});
}

void Queues::forget(Region& region) {
  guard_.forget(region);
  queued_.forget(region);
}

}  // namespace warplab::sim
