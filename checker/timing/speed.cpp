#include "timing/speed.hpp"

#include <fmt/format.h>

#include <algorithm>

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
std::vector<double> each(const Laps& laps, Value value) {
  std::vector<double> values;
  values.reserve(laps.size());
  for (size_t i = 0; i < laps.size(); ++i) values.push_back(value(laps[i], i));
  return values;
}

// Time that passed on the host's clock and not between the events.
double unseen_time(const Laps& laps) {
  return median(each(laps, [](const auto& lap, size_t) { return lap.wall_us - lap.event_us; }));
}

}  // namespace

size_t bytes_moved(const Lab& lab, const Case& spec) {
  size_t bytes = 0;
  for (const Buffer& buffer : spec.buffers) {
    if (buffer.role == Role::Output || (buffer.role == Role::Input && lab.floor == Floor::Copy)) {
      bytes += static_cast<size_t>(buffer.row_bytes()) * buffer.shape.rows();
    }
  }
  return bytes;
}

double median(std::vector<double> values) { return quantile(values, 0.5); }

double median_time(const Laps& laps) {
  return median(each(laps, [](const auto& lap, size_t) { return lap.event_us; }));
}

double spread_of(std::vector<double> values) {
  return (quantile(values, 0.75) - quantile(values, 0.25)) / 2 / quantile(values, 0.5);
}

Speed measured_speed(const std::string& name, size_t bytes, const Laps& student,
                     const Laps& reference, const Laps& starter, const Laps& floor) {
  Speed speed{name, true, static_cast<double>(bytes)};
  speed.reference_us = median_time(reference);
  speed.starter_us = median_time(starter);
  speed.floor_us = median_time(floor);

  Laps laps = student;
  const double usual = unseen_time(reference);
  const double unseen = unseen_time(laps) - usual;
  const bool impossible = speed.floor_us > kImpossibleShareOfFloor * median_time(laps);
  if (unseen > kHostSlackUs + 0.02 * median_time(laps) || (impossible && unseen > 0)) {
    for (protocol::Timing& lap : laps) lap.event_us = std::max(lap.event_us, lap.wall_us - usual);
    speed.notes.push_back(fmt::format(
        "About {:.0f} µs of work ran outside the default stream or on the host, so the time runs "
        "from the call of launch() until the whole device was idle.",
        unseen));
  }
  const auto held =
      std::count_if(laps.begin(), laps.end(), [](const auto& lap) { return lap.held; });
  if (2 * static_cast<size_t>(held) < laps.size()) {
    speed.notes.emplace_back(
        "launch() waits for the device, so the time includes the host's delays. Leave out calls "
        "such as cudaDeviceSynchronize and cudaMalloc.");
  }

  speed.time_us = median_time(laps);
  const auto against = [&](const Laps& other) {
    return each(laps, [&](const auto& lap, size_t i) { return other[i].event_us / lap.event_us; });
  };
  speed.speedup_vs_reference = median(against(reference));
  speed.speedup_vs_starter = median(against(starter));
  speed.spread = spread_of(against(reference));
  if (speed.spread > kNoisySpread) {
    speed.notes.push_back(fmt::format(
        "The GPU is too noisy to tell small differences (±{:.0f}%). Is something else using it?",
        100 * speed.spread));
  }
  if (speed.share_of_floor() > kImpossibleShareOfFloor) {
    speed.notes.emplace_back(
        "This is well past the floor, which no kernel that moves all the data can be. Do not trust "
        "it.");
  }
  return speed;
}

}  // namespace warplab
