#include "report/html/timeline_html.hpp"

#include <fmt/format.h>

#include <map>

#include "judge/causes/host_causes.hpp"
#include "report/words/basic_words.hpp"

namespace warplab {
namespace {

constexpr size_t kMostBars = 400;
constexpr size_t kMostRows = 24;

const char* class_of(const TimelineEntry& entry) {
  if (entry.engine == Engine::Upload) return "upload";
  if (entry.engine == Engine::Download) return "download";
  return entry.work == Work::Kernel ? "kernel" : "on-device";
}

std::string name_of_entry(const TimelineEntry& entry) {
  if (entry.work == Work::Kernel) return entry.kernel;
  if (entry.engine == Engine::Compute) return entry.work == Work::Memset ? "memset" : "copy";
  return entry.engine == Engine::Upload ? "to GPU" : "from GPU";
}

}  // namespace

Field timeline_field(const Timeline& timeline) {
  Timeline drawn;
  std::map<int, FieldList> rows;
  bool cut = false;
  for (const TimelineEntry& entry : timeline) {
    if (entry.work == Work::Host) continue;
    cut |= entry.summed || drawn.size() == kMostBars ||
           (rows.size() == kMostRows && rows.count(entry.stream) == 0);
    if (cut) break;
    drawn.push_back(entry);
    rows[entry.stream];
  }
  if (drawn.empty()) return false;

  const double whole_us = length_us(drawn);
  const double start_us =
      std::min_element(drawn.begin(), drawn.end(), [](const auto& a, const auto& b) {
        return a.start_us < b.start_us;
      })->start_us;
  const auto percent = [&](double us) {
    return fmt::format("{:.3f}", 100 * us / std::max(whole_us, 1e-9));
  };
  for (const TimelineEntry& entry : drawn) {
    rows[entry.stream].emplace_back(
        Fields{{"class", class_of(entry)},
               {"left", percent(entry.start_us - start_us)},
               {"width", percent(entry.busy_us)},
               {"name", name_of_entry(entry)},
               {"time", duration_text(entry.busy_us)},
               {"place", file_and_line(entry.place.file, entry.place.line)}});
  }
  FieldList streams;
  for (const auto& [stream, bars] : rows)
    streams.emplace_back(
        Fields{{"stream", stream == 0 ? std::string("default") : fmt::format("stream {}", stream)},
               {"pieces", bars}});
  return Fields{{"streams", streams},
                {"length", duration_text(whole_us)},
                {"first_few", cut ? Field(std::to_string(drawn.size())) : Field(false)}};
}

}  // namespace warplab
