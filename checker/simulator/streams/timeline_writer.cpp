#include "simulator/streams/timeline_writer.hpp"

#include "simulator/host/messages.hpp"

namespace warplab::sim {

void TimelineWriter::schedule(TimelineEntry& entry, double ready_us) {
  entry.start_us = ready_us;
  if (entry.engine != Engine::None) {
    // Work that waits long for its own stream does not hold up other streams, so each piece takes
    // the first gap that is long enough.
    constexpr size_t kMostBookings = 256;
    std::vector<Booking>& bookings = bookings_.at(static_cast<size_t>(entry.engine));
    const double length_us = entry.share * entry.busy_us;
    auto next = bookings.begin();
    for (; next != bookings.end() && next->start_us < entry.start_us + length_us; ++next)
      entry.start_us = std::max(entry.start_us, next->end_us);
    bookings.insert(next, {entry.start_us, entry.start_us + length_us});
    if (bookings.size() > kMostBookings) {
      bookings[1].start_us = bookings[0].start_us;
      bookings.erase(bookings.begin());
    }
  }
  entry.end_us = entry.start_us + entry.busy_us;
}

void TimelineWriter::add(const TimelineEntry& entry, const CallStack& call) {
  if (++entries_added_ <= kMostTimelineEntries) {
    entries_.emplace_back(call, entry);
  } else {
    Timeline& sums = entry_sums_[call];
    const auto same = [&](const TimelineEntry& sum) { return sum.has_same_source(entry); };
    if (const auto sum = std::find_if(sums.begin(), sums.end(), same); sum != sums.end()) {
      sum->absorb(entry);
    } else {
      sums.emplace_back(entry).summed = true;
    }
  }
  if (Clock::now() - last_flush_ > std::chrono::seconds(1)) flush();
}

void TimelineWriter::add(LaunchProfile launch) {
  if (++launches_added_ <= kMostListedLaunches) {
    send_message(launch);
    return;
  }
  launch.summed = true;
  const auto [sum, added] = launch_sums_.try_emplace(launch.kernel, launch);
  if (!added) sum->second.absorb(launch);
}

void TimelineWriter::flush() {
  for (auto& [call, sums] : std::exchange(entry_sums_, {})) {
    for (TimelineEntry& sum : sums) entries_.emplace_back(call, std::move(sum));
  }
  // The order of the calls' addresses differs from run to run.
  std::stable_sort(entries_.begin(), entries_.end(), [](const auto& a, const auto& b) {
    return b.second.summed && (!a.second.summed || a.second.start_us < b.second.start_us);
  });
  std::vector<const CallStack*> calls;
  calls.reserve(entries_.size());
  for (const auto& [call, entry] : entries_) calls.push_back(&call);
  CallStack::look_up(calls);
  for (auto& [call, entry] : std::exchange(entries_, {})) {
    entry.place = call.line();
    send_message(entry);
  }
  for (const auto& [kernel, sum] : std::exchange(launch_sums_, {})) send_message(sum);
  last_flush_ = Clock::now();
}

}  // namespace warplab::sim
