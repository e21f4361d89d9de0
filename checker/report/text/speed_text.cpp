#include "report/text/speed_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "report/words/note_words.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

struct TimeRow {
  std::string name;
  double time_us;
  std::string remark;
};

// The bars get the room that the other columns leave.
std::string time_bars_text(const std::vector<TimeRow>& rows, const Style& style) {
  constexpr long kShortestBar = 6;
  constexpr long kLongestBar = 24;
  constexpr long kTimeAndGaps = 18;
  double slowest = 0;
  size_t name_width = 0;
  size_t remark_width = 0;
  for (const TimeRow& row : rows) {
    slowest = std::max(slowest, row.time_us);
    name_width = std::max(name_width, row.name.size());
    remark_width = std::max(remark_width, columns_of(row.remark));
  }
  const long room =
      static_cast<long>(text_width()) - kTimeAndGaps - static_cast<long>(name_width + remark_width);
  const long longest = std::clamp(room, kShortestBar, kLongestBar);
  std::string text;
  for (const TimeRow& row : rows) {
    const long length =
        std::max(1L, std::lround(static_cast<double>(longest) * row.time_us / slowest));
    std::string bar;
    for (long i = 0; i < longest; ++i) bar += i < length ? "█" : " ";
    const std::string line = fmt::format("{:<{}} {:>9}   {}   {}", row.name, name_width,
                                         duration_text(row.time_us), bar, row.remark);
    text += "  " + (row.name == "yours" ? style.bold(trim(line)) : std::string(trim(line))) + "\n";
  }
  return text;
}

std::string times(double ratio) {
  if (ratio < 0.01) return fmt::format("1/{:.0f}", 1 / ratio);
  return fmt::format("{:.{}f}×", ratio, ratio < 10 ? 2 : 1);
}

std::string whole_number(double value) {
  return value < 1 ? "less than 1" : fmt::format("{:.0f}", value);
}

std::string goal_text(const ReferenceGoal& goal) {
  std::vector<std::string> parts;
  if (goal.times_starter > 0)
    parts.push_back(fmt::format("{:g}× the starter's speed", goal.times_starter));
  if (goal.share_of_libraries > 0)
    parts.push_back(fmt::format("{:.0f}% of the library's speed", 100 * goal.share_of_libraries));
  if (goal.share_of_floor > 0 || parts.empty())
    parts.push_back(fmt::format("{:.0f}% of the floor's speed", 100 * goal.share_of_floor));
  return join(parts, " and ") + (goal.on_every_benchmark ? " on every benchmark" : "");
}

}  // namespace

std::string speeds_text(const CheckResult& result, const Style& style) {
  const std::vector<Speed>& speeds = result.speeds;
  const Speed& speed = speeds.front();
  const std::string basis =
      speed.measured ? "measured" : "estimated for the " + result.estimated_for + ", not measured";
  std::string text =
      "\n" + paragraph(fmt::format("Times on the benchmark ({}), {}:", speed.name, basis), 2);
  text += time_bars_text({{"yours", speed.time_us, ""},
                          {"starter", speed.starter_us, ""},
                          {"reference", speed.reference_us, ""},
                          {"floor", speed.floor_us, "the hardware's limit"}},
                         style);
  const std::string spread = speed.measured ? fmt::format(" (±{:.1f}%)", 100 * speed.spread) : "";
  text += paragraph(
      fmt::format("Your kernel is {} as fast as the starter, and {} as fast as the reference{}. It "
                  "moves the job's data at {} GB/s, and reaches {}% of the floor's speed.",
                  times(speed.speedup_vs_starter), times(speed.speedup_vs_reference), spread,
                  whole_number(speed.gigabytes_per_second()),
                  whole_number(100 * speed.share_of_floor())),
      2);
  for (size_t i = 1; i < speeds.size(); ++i) {
    text += paragraph(
        fmt::format("On {}: {}, {} as fast as the reference.", speeds[i].name,
                    duration_text(speeds[i].time_us), times(speeds[i].speedup_vs_reference)),
        2);
  }
  for (const std::string& note : notes_words(speed.notes)) text += paragraph(note, 2);
  return text;
}

std::string bench_text(const BenchResult& result, const Style& style) {
  std::string text;
  for (const BenchmarkTimes& benchmark : result.benchmarks) {
    std::vector<TimeRow> rows;
    const auto add = [&](const std::string& name, double time_us) {
      rows.push_back(
          {name, time_us,
           fmt::format("{:>5} the starter, {:3.0f}% of the floor's speed",
                       times(benchmark.starter_us / time_us), 100 * benchmark.floor_us / time_us)});
    };
    add("starter", benchmark.starter_us);
    for (const NamedTime& step : benchmark.steps) add(step.name, step.time_us);
    add("reference", benchmark.reference_us);
    add("floor", benchmark.floor_us);
    for (const NamedTime& peer : benchmark.peers) add(peer.name, peer.time_us);
    text += fmt::format("{}   {}\n{}", style.bold(result.lab), benchmark.name,
                        time_bars_text(rows, style));
    if (&benchmark == &result.benchmarks.front()) {
      const std::string goal = goal_text(result.goal);
      text += fmt::format("  {} the reference reaches {} (its goal on an H100)\n",
                          style.tick(result.at_target()), goal);
      if (!benchmark.peers.empty() && result.goal.share_of_libraries == 0) {
        text += fmt::format("  {} the reference is faster than every library\n",
                            style.tick(result.ahead_of_peers()));
      }
      for (const std::string& note : notes_words(result.notes)) text += paragraph(note, 2);
    }
    text += "\n";
  }
  return text;
}

}  // namespace warplab
