#include "judge/causes/host_causes.hpp"
#include "judge/causes/source_clues.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

namespace warplab {
namespace {

constexpr double kManyCalls = 16;

struct HostCause {
  Cause cause;
  double saved_us = 0;
};

bool is_transfer(const TimelineEntry& entry) {
  return entry.engine == Engine::Upload || entry.engine == Engine::Download;
}

// One entry for each line and kind of work, with its sums.
Timeline sums_by_line(const Timeline& timeline) {
  Timeline sums;
  for (const TimelineEntry& entry : timeline) {
    const auto sum = std::find_if(sums.begin(), sums.end(), [&](const TimelineEntry& one) {
      return one.has_same_source(entry);
    });
    if (sum != sums.end()) {
      sum->absorb(entry);
    } else {
      sums.push_back(entry);
    }
  }
  return sums;
}

// `saving` gives the time that a fix would save at one line, or 0. The cause names the costliest.
HostCause blame_lines(CauseKind kind, const Timeline& sums,
                      const std::function<double(const TimelineEntry&)>& saving,
                      const std::function<CauseDetails(const TimelineEntry&)>& details) {
  Timeline guilty;
  std::copy_if(sums.begin(), sums.end(), std::back_inserter(guilty),
               [&](const TimelineEntry& sum) { return saving(sum) > 0; });
  if (guilty.empty()) return {};
  std::stable_sort(guilty.begin(), guilty.end(),
                   [&](const auto& a, const auto& b) { return saving(a) > saving(b); });
  HostCause found{
      {kind, details(guilty[0]), guilty[0].kernel, guilty[0].place.file, guilty[0].place.line}};
  for (const TimelineEntry& sum : guilty) {
    found.saved_us += saving(sum);
    if (!(sum.place == guilty[0].place))
      found.cause.other_lines.emplace_back(sum.place.file, sum.place.line);
  }
  return found;
}

HostCause small_launches(const Timeline& sums, const DeviceProfile& device) {
  const double overhead_us = std::max(device.call_us, device.next_launch_us);
  const auto count = [](const TimelineEntry& sum) { return static_cast<double>(sum.count); };
  const auto work_us = [&](const TimelineEntry& sum) {
    return sum.busy_us / count(sum) - device.next_launch_us;
  };
  const auto saving = [&](const TimelineEntry& sum) {
    const bool small = sum.work == Work::Kernel && !sum.in_graph && count(sum) >= kManyCalls &&
                       work_us(sum) < overhead_us;
    return small ? (count(sum) - 1) * std::max(overhead_us - work_us(sum), device.next_launch_us)
                 : 0;
  };
  return blame_lines(CauseKind::SmallLaunches, sums, saving, [&](const TimelineEntry& sum) {
    return cause::SmallLaunches{count(sum), work_us(sum), overhead_us};
  });
}

bool is_small_copy(const TimelineEntry& sum, const DeviceProfile& device) {
  const auto count = static_cast<double>(sum.count);
  return sum.work == Work::Copy && !sum.in_graph && count >= kManyCalls &&
         sum.bytes / count / device.upload_bytes_per_us < device.copy_us / 2;
}

HostCause small_copies(const Timeline& sums, const DeviceProfile& device) {
  const double overhead_us = std::max(device.call_us, device.copy_us);
  const auto saving = [&](const TimelineEntry& sum) {
    return is_small_copy(sum, device) ? static_cast<double>(sum.count - 1) * overhead_us : 0;
  };
  return blame_lines(CauseKind::SmallCopies, sums, saving, [&](const TimelineEntry& sum) {
    const auto count = static_cast<double>(sum.count);
    return cause::SmallCopies{count, sum.bytes / count, overhead_us};
  });
}

HostCause pageable_copies(const Timeline& sums, const DeviceProfile& device) {
  constexpr double kFewestBytes = 1 << 20;
  const auto pinned_us = [&](const TimelineEntry& sum) {
    return static_cast<double>(sum.count) *
           transfer_us(sum.bytes / static_cast<double>(sum.count), sum.engine, false, device);
  };
  // Pinning memory takes about as long as one copy from it saves.
  const auto is_repeated = [](const TimelineEntry& sum) {
    return sum.count > 1 || sum.stream != 0;
  };
  const auto is_slow = [&](const TimelineEntry& sum) {
    return is_transfer(sum) && sum.pageable && sum.bytes >= kFewestBytes &&
           !is_small_copy(sum, device);
  };
  const auto saving = [&](const TimelineEntry& sum) {
    return is_slow(sum) && is_repeated(sum) ? sum.busy_us - pinned_us(sum) : 0;
  };
  return blame_lines(CauseKind::PageableCopies, sums, saving, [&](const TimelineEntry& sum) {
    return cause::PageableCopies{static_cast<double>(sum.count), sum.bytes, sum.bytes / sum.busy_us,
                                 sum.bytes / pinned_us(sum)};
  });
}

cause::SerializedStreams::Reason reason_for_waiting(const std::string& call) {
  using Reason = cause::SerializedStreams::Reason;
  if (starts_with(call, "cudaMemcpy"))
    return ends_with(call, "Async") ? Reason::PageableCopy : Reason::BlockingCopy;
  const bool manages_memory = starts_with(call, "cudaFree") || starts_with(call, "cudaMalloc") ||
                              starts_with(call, "cudaHost");
  return manages_memory ? Reason::Allocation : Reason::HostWait;
}

// Looks at the part of the timeline in which streams other than the default one are used.
HostCause serialized_streams(const Timeline& timeline) {
  using Reason = cause::SerializedStreams::Reason;
  const auto in_a_stream = [](const TimelineEntry& entry) {
    return entry.stream != 0 && !entry.in_graph && !entry.summed;
  };
  const auto first = std::find_if(timeline.begin(), timeline.end(), in_a_stream);
  const auto last = std::find_if(timeline.rbegin(), timeline.rend(), in_a_stream).base();
  if (first >= last) return {};

  std::set<int> streams;
  std::map<Engine, double> engine_us;
  std::map<int, double> stream_us;
  std::map<std::tuple<Reason, std::string, int>, int> obstacles;
  double busy_us = 0;
  for (auto entry = first; entry != last; ++entry) {
    const auto count = [&](Reason reason) {
      ++obstacles[{reason, entry->place.file, entry->place.line}];
    };
    if (entry->work == Work::Host) {
      count(Reason::HostWait);
      continue;
    }
    if (entry->stream == 0) count(Reason::DefaultStream);
    if (entry->stream != 0 && entry->pageable) count(Reason::PageableCopy);
    if (entry->stream != 0) streams.insert(entry->stream);
    if (entry->stream != 0) stream_us[entry->stream] += entry->busy_us;
    engine_us[entry->engine] += entry->share * entry->busy_us;
    busy_us += entry->busy_us;
  }
  const auto most = [](const auto& times) {
    return std::max_element(times.begin(), times.end(),
                            [](const auto& a, const auto& b) { return a.second < b.second; });
  };
  const double time_us = length_us({first, last});
  const double overlapped_us = std::max(most(engine_us)->second, most(stream_us)->second);
  if (streams.size() < 2 || obstacles.empty() || time_us < 0.9 * busy_us ||
      overlapped_us > 0.85 * busy_us)
    return {};

  // A copy that makes the host wait is a closer reason than that wait, and comes first in the map.
  const auto worst = most(obstacles);
  if (static_cast<size_t>(worst->second) + 1 < streams.size()) return {};
  const auto& [reason, file, line] = worst->first;
  cause::SerializedStreams details{reason, static_cast<int>(streams.size()), time_us, overlapped_us,
                                   runtime_call_on({file, line})};
  if (reason == Reason::HostWait) details.reason = reason_for_waiting(details.call);
  return {{CauseKind::SerializedStreams, details, "", file, line}, busy_us - overlapped_us};
}

}  // namespace

void add_host_causes(Explanation& explanation, const Timeline& timeline,
                     const DeviceProfile& device) {
  constexpr double kLeastShare = 0.1;  // of the program's time
  explanation.timeline = timeline;
  const double whole_us = length_us(timeline);
  const Timeline sums = sums_by_line(timeline);
  std::vector<std::pair<Cause, double>> ranked;  // with the time that each saves
  for (HostCause found : {small_launches(sums, device), small_copies(sums, device),
                          pageable_copies(sums, device), serialized_streams(timeline)}) {
    if (found.saved_us <= kLeastShare * whole_us) continue;
    found.cause.speedup = whole_us / std::max(whole_us - found.saved_us, whole_us / 100);
    ranked.emplace_back(found.cause, found.saved_us);
  }
  if (ranked.empty()) return;

  explanation.at_floor = false;
  // The kernels' own first cause keeps a place, since a program often repeats a kernel only to time
  // it.
  const auto saves_more = [](const auto& a, const auto& b) { return a.second > b.second; };
  std::stable_sort(ranked.begin(), ranked.end(), saves_more);
  for (size_t i = kCausesShown - 1; i < ranked.size() && !explanation.causes.empty(); ++i)
    ranked[i].second = -1;
  for (const Cause& cause : explanation.causes)
    ranked.emplace_back(cause, explanation.estimate.time_us * (1 - 1 / cause.speedup));
  std::stable_sort(ranked.begin(), ranked.end(), saves_more);
  explanation.causes.clear();
  for (const auto& [cause, saved_us] : ranked)
    (explanation.causes.size() < kCausesShown ? explanation.causes : explanation.minor_causes)
        .push_back(cause);
}

}  // namespace warplab
