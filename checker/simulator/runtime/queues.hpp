// All work goes through here. It is put in order, checked for races, placed on the timeline and
// recorded, in the same way for a runtime call, a graph's node and a replay.
#pragma once

#include "model/protocol/simulator_hooks.hpp"
#include "simulator/host/warnings.hpp"
#include "simulator/runtime/recording.hpp"
#include "simulator/streams/host_guard.hpp"
#include "simulator/streams/timeline_writer.hpp"

namespace warplab::sim {

// What a piece of work has done, filled in while it runs.
struct Effects {
  TimelineEntry entry;
  std::vector<TouchedBytes> touched;

  // Ranges of one allocation must come in order, as a copy's rows do.
  void touch(Region& region, AccessType type, uint64_t offset, uint64_t size);
};

class Queues {
 public:
  using Mark = uint64_t;  // names a point in a stream, as an event does

  Queues(const Recorder& recorder, const LaunchOptions& options);

  // What happens between these two is one piece of work.
  void begin(StreamId stream, Work work, CallStack call, uint64_t graph_launch = 0);
  void end();
  bool is_working() const { return current_.has_value(); }
  Effects& effects() { return effects_; }
  // For a host function, whose accesses come at its place in its stream.
  void guard_for_current_work() {
    guard_.update(order_.reach(current_stream_), Work::HostFunction);
  }
  HostGuard& guard() { return guard_; }

  void set_mark(Mark mark, StreamId stream);
  void forget_mark(Mark mark) { marks_.erase(mark); }
  void stream_waits(StreamId stream, Mark mark);
  void host_waits(Mark mark);
  void host_waits(StreamId stream);
  void host_waits_for_all();
  void add_host_time(double microseconds) { order_.host_us += microseconds; }
  // Host code that fills pinned memory is taken to be as fast as the driver is at the same job.
  void note_host_store(uint64_t bytes);
  // Pinning takes long on a real machine. A scale model, which times one call of a lab's `launch`,
  // charges as much for it as for copying those bytes through the driver's buffer.
  void note_pinning(uint64_t bytes);

  // Also checks that the marks do time the kernels that were launched between them.
  double microseconds_between(Mark start, Mark stop);
  // Checks that the host has waited for what it launched since it last read its clock.
  void note_clock_read();

  void forget(Region& region);
  bool has_several_streams() const { return several_streams_; }
  void note_new_stream() { several_streams_ = true; }

  DeviceProfile profile;
  TimelineWriter timeline;
  MemsetCheck memset_check;

 private:
  struct Point {
    VectorClock clock;
    std::shared_ptr<const QueuedWork> last_launch;  // in any stream
    uint64_t launches = 0;
    bool includes_last_launch = true;
  };

  void finish_wait(const VectorClock& point);
  void estimate_transfer(TimelineEntry& entry) const;

  const Recorder& recorder_;
  const LaunchOptions& options_;
  StreamOrder order_;
  QueuedAccesses queued_{order_};
  std::map<Mark, Point> marks_;
  std::optional<QueuedWork> current_;
  StreamId current_stream_;
  Effects effects_;
  bool several_streams_ = false;
  std::shared_ptr<const QueuedWork> last_launch_;
  uint64_t launches_ = 0;
  std::optional<uint64_t> launches_at_clock_read_;  // none until the clock is first read
  HostGuard guard_{queued_};
};

}  // namespace warplab::sim
