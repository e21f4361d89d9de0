// Gives each piece of work its place on the timeline, and sends the entries and launches' counters
// to the checker. Once there are too many, it sends sums.
#pragma once

#include <chrono>
#include <map>

#include "model/gpu/profile.hpp"
#include "model/gpu/timeline.hpp"
#include "simulator/host/host_lines.hpp"

namespace warplab::sim {

class TimelineWriter {
 public:
  // Sets the entry's start and end, from its `busy_us` and the work that its engine has already.
  void schedule(TimelineEntry& entry, double ready_us);

  void add(const TimelineEntry& entry, const CallStack& call);
  void add(LaunchProfile launch);
  // Finding the lines of calls is slow, so entries are sent in batches.
  void flush();

 private:
  using Clock = std::chrono::steady_clock;

  struct Booking {
    double start_us;
    double end_us;
  };

  std::array<std::vector<Booking>, 3> bookings_;  // for each engine, in order
  std::vector<std::pair<CallStack, TimelineEntry>> entries_;
  std::map<CallStack, Timeline> entry_sums_;
  std::map<std::string, LaunchProfile> launch_sums_;
  size_t entries_added_ = 0;
  size_t launches_added_ = 0;
  Clock::time_point last_flush_ = Clock::now();
};

}  // namespace warplab::sim
