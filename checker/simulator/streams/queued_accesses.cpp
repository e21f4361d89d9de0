#include "simulator/streams/queued_accesses.hpp"

#include "simulator/host/messages.hpp"
#include "simulator/machine/bounds.hpp"

namespace warplab::sim {
namespace {

constexpr size_t kMostEntries = 1024;  // per allocation and stream. Older ones are not checked

finding::StreamRace::Side side_of(const QueuedWork& work, const TouchedBytes& access) {
  return {work.work, access.type, work.kernel, static_cast<int>(work.ticket.stream),
          work.call.line()};
}

}  // namespace

bool QueuedAccesses::any_unordered(const Region& region, const VectorClock& point,
                                   const std::function<bool(const Entry&)>& visit) const {
  const auto streams = by_region_.find(&region);
  if (streams == by_region_.end()) return false;
  for (const auto& [stream, entries] : streams->second) {
    for (auto entry = entries.rbegin();
         entry != entries.rend() && !order_.precedes(entry->work->ticket, point); ++entry) {
      if (visit(*entry)) return true;
    }
  }
  return false;
}

const QueuedAccesses::Entry* QueuedAccesses::find_race(const TouchedBytes& access,
                                                       const VectorClock& point) const {
  const Entry* found = nullptr;
  const bool any = any_unordered(*access.region, point, [&](const Entry& entry) {
    found = &entry;
    return (access.type == AccessType::Write || access.type != entry.touched.type) &&
           entry.touched.ranges.first_byte_in(access.ranges).has_value();
  });
  return any ? found : nullptr;
}

void QueuedAccesses::report(const QueuedWork& work, const TouchedBytes& access,
                            const Entry& other) {
  CallStack::look_up({&work.call, &other.work->call});
  const finding::StreamRace race{
      side_of(work, access), side_of(*other.work, other.touched),
      work.graph_launch != 0 && work.graph_launch == other.work->graph_launch};
  const SourceLine& own = access.line.file.empty() ? race.own.queued_at : access.line;
  const SourceLine& theirs =
      other.touched.line.file.empty() ? race.other.queued_at : other.touched.line;
  Finding finding{FindingKind::Race, race, own.file, own.line};
  finding.kernel = work.kernel;
  finding.other = ThreadLocation{theirs.file, theirs.line};
  const uint64_t offset = access.ranges.first_byte_in(other.touched.ranges).value_or(0);
  finding.memory = offset_in(*access.region, access.region->base + offset,
                             std::max(access.element_size, other.touched.element_size));
  send_message(finding);
}

void QueuedAccesses::add(std::shared_ptr<const QueuedWork> work, TouchedBytes touched) {
  constexpr ptrdiff_t kLookBack = 8;
  std::deque<Entry>& entries = by_region_[touched.region][work->ticket.stream];
  // Whatever races with an earlier access to the same bytes in this stream races with this one too.
  const auto repeated = [&](const Entry& entry) {
    return entry.touched.type == touched.type && entry.touched.ranges.all() == touched.ranges.all();
  };
  const auto recent = entries.end() - std::min(kLookBack, static_cast<ptrdiff_t>(entries.size()));
  entries.erase(std::remove_if(recent, entries.end(), repeated), entries.end());
  if (entries.size() == kMostEntries) entries.pop_front();
  entries.push_back({std::move(work), std::move(touched)});
}

void QueuedAccesses::forget_ended() {
  for (auto region = by_region_.begin(); region != by_region_.end();) {
    auto& streams = region->second;
    for (auto stream = streams.begin(); stream != streams.end();) {
      std::deque<Entry>& entries = stream->second;
      while (!entries.empty() && order_.has_ended(entries.front().work->ticket))
        entries.pop_front();
      stream = entries.empty() ? streams.erase(stream) : std::next(stream);
    }
    region = streams.empty() ? by_region_.erase(region) : std::next(region);
  }
}

}  // namespace warplab::sim
