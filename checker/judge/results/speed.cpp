#include "judge/results/speed.hpp"

#include <algorithm>
#include <cmath>

namespace warplab {
namespace {

constexpr double kNoisySpread = 0.05;
// An honest kernel can pass the floor by a little, when L2 still holds part of what it wrote.
constexpr double kImpossibleShareOfFloor = 1.3;
// What a few launches cost the host, which the held stream rightly leaves out.
constexpr double kHostSlackUs = 20;

double quantile(std::vector<double>& values, double share) {
  std::sort(values.begin(), values.end());
  const double place = share * static_cast<double>(values.size() - 1);
  const auto below = static_cast<size_t>(place);
  const size_t above = std::min(below + 1, values.size() - 1);
  return values[below] + (values[above] - values[below]) * (place - static_cast<double>(below));
}

template <class Value>
std::vector<double> each(const Timings& timings, Value value) {
  std::vector<double> values;
  values.reserve(timings.size());
  for (size_t i = 0; i < timings.size(); ++i) values.push_back(value(timings[i], i));
  return values;
}

// Time that passed on the host's clock and not between the events.
double unseen_time(const Timings& timings) {
  return median(
      each(timings, [](const auto& timing, size_t) { return timing.wall_us - timing.event_us; }));
}

// Time that passed on the checker's clock and not between the events. Delays only ever add to it,
// so a low quantile is steadier than the median.
double unreported_time(const Timings& timings) {
  std::vector<double> gaps = each(
      timings, [](const auto& timing, size_t) { return timing.round_trip_us - timing.event_us; });
  return quantile(gaps, 0.25);
}

// The student's process reports its own times, and could lie. A request to it must take no longer,
// beyond the time that it reports, than one to the reference's process does.
void confirm_times(Timings& timings, const Timings& reference, Speed& speed) {
  constexpr double kSlackUs = 40;
  const double usual = unreported_time(reference);
  const double excess = unreported_time(timings) - usual;
  if (excess <= kSlackUs + 0.05 * median_time(timings)) return;
  for (protocol::Timing& timing : timings) timing.event_us += excess;
  speed.notes.emplace_back(note::TimeNotConfirmed{excess});
}

}  // namespace

double median(std::vector<double> values) { return quantile(values, 0.5); }

double median_time(const Timings& timings) {
  return median(each(timings, [](const auto& timing, size_t) { return timing.event_us; }));
}

double spread_of(std::vector<double> values) {
  return (quantile(values, 0.75) - quantile(values, 0.25)) / 2 / quantile(values, 0.5);
}

Speed measured_speed(const std::string& name, size_t bytes, const Timings& student,
                     const Timings& reference, const Timings& starter, const Timings& floor) {
  Speed speed{name, true, static_cast<double>(bytes)};
  speed.reference_us = median_time(reference);
  speed.starter_us = median_time(starter);
  speed.floor_us = median_time(floor);

  Timings timings = student;
  for (protocol::Timing& timing : timings) {
    constexpr double kShortestUs = 1;  // even an empty kernel takes longer
    for (double* time : {&timing.event_us, &timing.wall_us}) {
      if (!std::isfinite(*time) || *time < kShortestUs) *time = kShortestUs;
    }
  }
  const double usual = unseen_time(reference);
  const double unseen = unseen_time(timings) - usual;
  const bool impossible = speed.floor_us > kImpossibleShareOfFloor * median_time(timings);
  if (unseen > kHostSlackUs + 0.02 * median_time(timings) || (impossible && unseen > 0)) {
    for (protocol::Timing& timing : timings)
      timing.event_us = std::max(timing.event_us, timing.wall_us - usual);
    speed.notes.emplace_back(note::WorkOutsideStream{unseen});
  }
  confirm_times(timings, reference, speed);
  const auto held =
      std::count_if(timings.begin(), timings.end(), [](const auto& timing) { return timing.held; });
  if (2 * static_cast<size_t>(held) < timings.size()) {
    speed.notes.emplace_back(note::Simple::LaunchWaitsForDevice);
  }

  speed.time_us = median_time(timings);
  const auto against = [&](const Timings& other) {
    return each(timings,
                [&](const auto& timing, size_t i) { return other[i].event_us / timing.event_us; });
  };
  speed.speedup_vs_reference = median(against(reference));
  speed.speedup_vs_starter = median(against(starter));
  speed.spread = spread_of(against(reference));
  if (speed.spread > kNoisySpread) {
    speed.notes.emplace_back(note::NoisyGpu{speed.spread});
  }
  if (speed.share_of_floor() > kImpossibleShareOfFloor) {
    speed.notes.emplace_back(note::Simple::FasterThanFloor);
  }
  return speed;
}

}  // namespace warplab
