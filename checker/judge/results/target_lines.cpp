#include "judge/results/target_lines.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace warplab {
namespace {

using FileAndLine = std::pair<std::string, int>;
using LineAmounts = std::map<FileAndLine, double>;

std::map<FileAndLine, Counters> counters_by_line(const Profiles& launches, double factor) {
  std::map<FileAndLine, Counters> lines;
  for (const LaunchProfile& launch : launches) {
    for (const LineProfile& line : launch.lines)
      lines[{line.file, line.line}].add(line.counters, factor * launch.launches);
  }
  return lines;
}

// A measure is a function that a lab supplies, so we learn its form by trying it. Raising each
// counter a little shows the weight that the counter has. A line's amount is its own counters times
// those weights, and for a sum of counters the amounts add up to the target's value.
//
// A ratio does not change when all counters double. There only the numerator's counters are
// weighed, and a line that is within the limit by itself is not blamed.
LineAmounts amounts_of_counters(const Target& target, const Profiles& launches, double outputs) {
  constexpr double kStep = 1e-6;
  const double factor = 32 / outputs;
  const Counters total = Counters().add(total_of(launches), factor);
  const double value = target.measure(total);
  const bool is_ratio = std::abs(target.measure(Counters().add(total, 2)) - value) < 0.01 * value;

  Counters weights;
  for (const CounterField& field : kCounterFields) {
    const double step = kStep * (total.*field.value);
    if (step == 0) continue;
    Counters raised = total;
    raised.*field.value += step;
    const double weight = (target.measure(raised) - value) / step;
    weights.*field.value = is_ratio ? std::max(0.0, weight) : weight;
  }

  LineAmounts amounts;
  for (const auto& [place, counters] : counters_by_line(launches, factor)) {
    double amount = 0;
    for (const CounterField& field : kCounterFields)
      amount += weights.*field.value * (counters.*field.value);
    if (amount > 0 && (!is_ratio || target.measure(counters) > target.limit))
      amounts[place] = amount / value;
  }
  return amounts;
}

// A line's amount is what the value would fall by if the line cost nothing.
LineAmounts amounts_of_launches(const Target& target, Profiles launches) {
  const double value = target.measure_launches(launches);
  LineAmounts amounts;
  for (LaunchProfile& launch : launches) {
    for (LineProfile& line : launch.lines) {
      const Counters counters = std::exchange(line.counters, {});
      const double fall = value - target.measure_launches(launches);
      line.counters = counters;
      if (fall > 0) amounts[{line.file, line.line}] += fall / value;
    }
  }
  return amounts;
}

LineAmounts shares_of_instructions(const Profiles& launches) {
  LineAmounts amounts;
  const double factor = 1 / std::max(total_of(launches).instructions, 1.0);
  for (const auto& [place, counters] : counters_by_line(launches, factor))
    amounts[place] = counters.instructions;
  return amounts;
}

TargetLines largest_lines(const LineAmounts& amounts, TargetLines::Whole whole) {
  constexpr size_t kMostLines = 3;
  constexpr double kLeastShare = 0.05;
  // A measure may give some lines a credit, and the others then add up to more than its value.
  double sum = 0;
  for (const auto& [place, share] : amounts) sum += std::isfinite(share) ? share : 0;
  std::vector<TargetLines::Line> lines;
  for (const auto& [place, share] : amounts) {
    if (std::isfinite(share) && place.second > 0)
      lines.push_back({place.first, place.second, share / std::max(sum, 1.0)});
  }
  std::stable_sort(lines.begin(), lines.end(),
                   [](const auto& a, const auto& b) { return a.share > b.share; });
  while (lines.size() > kMostLines || (lines.size() > 1 && lines.back().share < kLeastShare))
    lines.pop_back();
  return {lines, whole};
}

}  // namespace

TargetLines lines_behind(const Target& target, const Profiles& launches, double outputs) {
  using Whole = TargetLines::Whole;
  if (target.measure)
    return largest_lines(amounts_of_counters(target, launches, outputs), Whole::Value);
  if (!target.measure_launches) return {};
  const LineAmounts amounts = amounts_of_launches(target, launches);
  return amounts.empty() ? largest_lines(shares_of_instructions(launches), Whole::Instructions)
                         : largest_lines(amounts, Whole::Value);
}

TargetLines lines_behind(const Timeline& timeline) {
  double busy_us = 0;
  for (const TimelineEntry& entry : timeline) busy_us += entry.busy_us;
  LineAmounts amounts;
  for (const TimelineEntry& entry : timeline)
    amounts[{entry.place.file, entry.place.line}] += entry.busy_us / busy_us;
  return largest_lines(amounts, TargetLines::Whole::Time);
}

}  // namespace warplab
