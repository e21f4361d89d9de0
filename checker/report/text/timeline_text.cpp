#include "report/text/timeline_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "report/words/performance_words.hpp"

namespace warplab {
namespace {

double busy_share(const Timeline& timeline, Engine engine, double from_us, double to_us) {
  double busy_us = 0;
  for (const TimelineEntry& entry : timeline) {
    if (entry.engine == engine)
      busy_us += std::max(0.0, std::min(entry.end_us, to_us) - std::max(entry.start_us, from_us));
  }
  return std::min(1.0, busy_us / (to_us - from_us));
}

}  // namespace

std::string timeline_text(const Timeline& timeline, const Style& style) {
  constexpr size_t kMostColumns = 64;
  constexpr size_t kLabelsWidth = 26;
  constexpr size_t kEntriesDrawn = 24;  // any more would blur into one another
  constexpr std::array kRows{std::pair{Engine::Upload, "to the GPU"},
                             std::pair{Engine::Compute, "kernels"},
                             std::pair{Engine::Download, "from the GPU"}};
  Timeline work;
  for (const TimelineEntry& entry : timeline) {
    if (entry.engine != Engine::None && !entry.summed) work.push_back(entry);
  }
  if (length_us(work) <= 0) return "";
  std::sort(work.begin(), work.end(),
            [](const auto& a, const auto& b) { return a.start_us < b.start_us; });
  const double start_us = work[0].start_us;
  const double drawn_us =
      work.size() > kEntriesDrawn ? work[kEntriesDrawn].end_us - start_us : length_us(work);
  const size_t columns = std::min(kMostColumns, text_width() - kLabelsWidth);
  const double step_us = drawn_us / static_cast<double>(columns);

  std::string text =
      "\n  " + style.bold("Timeline (estimated)") + "\n" +
      paragraph(fmt::format("These three parts of the GPU can work at the same time. "
                            "The bars show the first {}, and the figures show how "
                            "much of the whole time each part is busy.",
                            duration_text(drawn_us)),
                2);
  for (const auto& [engine, label] : kRows) {
    std::string bar;
    for (size_t column = 0; column < columns; ++column) {
      const double from_us = start_us + step_us * static_cast<double>(column);
      const double share = busy_share(work, engine, from_us, from_us + step_us);
      const char* busy = share > 0.5 ? "█" : "▌";
      bar += share > 0.02 ? busy : "·";
    }
    text +=
        fmt::format("    {:<13} {} {:>5}\n", label, bar,
                    percent_text(busy_share(work, engine, start_us, start_us + length_us(work))));
  }
  return text;
}

}  // namespace warplab
