// When each copy and launch of a program would start and end on a GPU. All times are estimates,
// and leave out the time that the host's own code takes.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "model/findings/finding.hpp"
#include "model/gpu/device_profile.hpp"

namespace warplab {

// Past these numbers, launches are summed by kernel, and the timeline's entries by line.
constexpr size_t kMostListedLaunches = 1000;
constexpr size_t kMostTimelineEntries = 4000;

// The parts of a GPU that work at the same time. Each copy uses the one for its direction.
enum class Engine : uint8_t { Compute, Upload, Download, None };

// An entry of Work::Host is a wait by the host.
struct TimelineEntry {
  Work work = Work::Kernel;
  Engine engine = Engine::Compute;
  int stream = 0;  // 0 is the default stream, and the others are numbered as they are created
  SourceLine place;
  std::string kernel;
  double bytes = 0;
  bool pageable = false;  // one side of the copy is ordinary host memory
  bool in_graph = false;
  double share = 1;  // of its engine, which a kernel with few blocks does not fill
  double busy_us = 0;
  double start_us = 0;
  double end_us = 0;
  uint64_t count = 1;  // if more, `bytes` and `busy_us` are sums, and the times enclose them all
  bool summed = false;

  bool has_same_source(const TimelineEntry& other) const {
    return work == other.work && engine == other.engine && place == other.place &&
           kernel == other.kernel && pageable == other.pageable && in_graph == other.in_graph;
  }
  void absorb(const TimelineEntry& later) {
    bytes += later.bytes;
    busy_us += later.busy_us;
    end_us = std::max(end_us, later.end_us);
    count += later.count;
  }
};
using Timeline = std::vector<TimelineEntry>;

// From the first entry's start to the last one's end.
inline double length_us(const Timeline& timeline) {
  double start_us = timeline.empty() ? 0 : timeline[0].start_us;
  double end_us = 0;
  for (const TimelineEntry& entry : timeline) {
    start_us = std::min(start_us, entry.start_us);
    end_us = std::max(end_us, entry.end_us);
  }
  return end_us - start_us;
}

// Of one copy between the host and the device.
inline double transfer_us(double bytes, Engine direction, bool pageable,
                          const DeviceProfile& device) {
  const bool up = direction == Engine::Upload;
  const double pinned_rate = up ? device.upload_bytes_per_us : device.download_bytes_per_us;
  const double pageable_rate =
      up ? device.pageable_upload_bytes_per_us : device.pageable_download_bytes_per_us;
  return device.copy_us + bytes / (pageable ? pageable_rate : pinned_rate);
}

}  // namespace warplab
