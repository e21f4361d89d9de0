#include "harness/pattern.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "support/text.hpp"

namespace warplab {
namespace {

using Indices = std::vector<size_t>;
using Triple = std::array<int, 3>;

constexpr std::array kAxes{'x', 'y', 'z'};

Triple extent_of(const Comparison& c) {
  return {c.output.shape.width, c.output.shape.height, c.output.shape.depth};
}

Triple cell_of(const Comparison& c, size_t index) {
  const Position at = c.position(index);
  return {at.x, at.row % c.output.shape.height, at.row / c.output.shape.height};
}

template <class Test>
bool all(const Indices& wrong, Test test) {
  return std::all_of(wrong.begin(), wrong.end(), test);
}

std::string value_pattern(const Comparison& c, const Indices& wrong) {
  if (all(wrong, [&](size_t i) { return c.marks[i] == Mark::Unwritten; })) {
    return c.output.element == Element::U8
               ? "never written: the wrong values are what the buffer held before the launch"
               : "never written: the wrong values are what the buffer held before the launch, "
                 "which is NaN";
  }
  if (all(wrong, [&](size_t i) { return std::isnan(c.actual[i]); })) {
    return "NaN: padding, scratch memory and what lies outside the buffers hold NaN, so one of "
           "those was probably read";
  }
  const bool bytes = c.output.element == Element::U8;
  const auto at_255 = static_cast<size_t>(std::count(c.expected.begin(), c.expected.end(), 255.0));
  if (bytes && wrong.size() >= 3 && 2 * wrong.size() > at_255 &&
      all(wrong, [&](size_t i) { return c.expected[i] == 255; })) {
    return "wrapped past 255: only results that should be clamped to 255 are wrong";
  }
  double largest = 0;
  for (const double value : c.expected) largest = std::max(largest, std::abs(value));
  const double slack = bytes ? 1 : largest / 32;
  if (wrong.size() >= 3 && all(wrong, [&](size_t i) {
        return std::abs(c.actual[i] - c.expected[i]) <= c.tolerance[i] + slack;
      })) {
    return "rounding: every wrong value is close. Look for a truncation, or a type that is too "
           "narrow";
  }
  return "";
}

std::string shift_pattern(const Comparison& c, const Indices& wrong) {
  constexpr size_t kFewest = 12;
  if (2 * wrong.size() < c.marks.size()) return "";
  const Triple extent = extent_of(c);
  for (int code = 0; code < 27; ++code) {
    const Triple step{code % 3 - 1, code / 3 % 3 - 1, code / 9 - 1};
    size_t overlap = 0;
    size_t matches = 0;
    for (const size_t i : wrong) {
      Triple cell = cell_of(c, i);
      bool inside = true;
      for (int axis = 0; axis < 3; ++axis) {
        cell[axis] += step[axis];
        inside &= cell[axis] >= 0 && cell[axis] < extent[axis];
      }
      if (!inside) continue;
      const size_t other = c.index({cell[0], cell[2] * extent[1] + cell[1], c.position(i).channel});
      ++overlap;
      matches += std::abs(c.actual[i] - c.expected[other]) <= c.tolerance[other] ? 1 : 0;
    }
    if (overlap < kFewest || 10 * matches < 8 * overlap) continue;
    std::vector<std::string> moves;
    for (int axis = 0; axis < 3; ++axis) {
      if (step[axis] != 0) moves.push_back(fmt::format("{}{:+}", kAxes[axis], step[axis]));
    }
    return "shifted by one: each cell holds the value that belongs at " + join(moves, ", ");
  }
  return "";
}

// The cells within `margin` of the border or, on an axis with a period, of a multiple of it.
struct Zone {
  int margin;
  Triple period;

  bool covers(int axis, int n, int extent) const {
    if (extent == 1) return false;
    if (n < margin || n >= extent - margin) return true;
    return period[axis] > 0 && (n + margin) % period[axis] < 2 * margin;
  }

  double share(Triple extent) const {
    double outside = 1;
    for (int axis = 0; axis < 3; ++axis) {
      int count = 0;
      for (int n = 0; n < extent[axis]; ++n) count += covers(axis, n, extent[axis]) ? 0 : 1;
      outside *= static_cast<double>(count) / extent[axis];
    }
    return 1 - outside;
  }

  std::string describe() const {
    std::vector<std::string> seams;
    for (int axis = 0; axis < 3; ++axis) {
      if (period[axis] > 0) seams.push_back(fmt::format("{} in {}", period[axis], kAxes[axis]));
    }
    if (seams.empty())
      return fmt::format("border only: every wrong cell is within {} of an edge", margin);
    return fmt::format(
        "tile seams: every wrong cell is within {} of an edge or of a multiple of {}", margin,
        join(seams, " or "));
  }
};

// The smallest zone that holds every wrong cell, if that is unlikely to be chance.
std::string place_pattern(const Comparison& c, const Indices& wrong) {
  constexpr std::array kPeriods{0, 256, 128, 64, 32, 16, 8};
  const Triple extent = extent_of(c);
  std::string best;
  double best_share = 0.85;
  for (const int margin : {1, 2, 3, 4, 8}) {
    for (const int period_x : kPeriods) {
      for (const int period_y : kPeriods) {
        const Zone zone{margin, {period_x, period_y, 0}};
        const double share = zone.share(extent);
        const double chance =
            std::pow(share, static_cast<double>(wrong.size()) / c.output.channels);
        const auto inside = [&](size_t i) {
          const Triple cell = cell_of(c, i);
          return zone.covers(0, cell[0], extent[0]) || zone.covers(1, cell[1], extent[1]) ||
                 zone.covers(2, cell[2], extent[2]);
        };
        if (share >= best_share || chance > 1e-4 || !all(wrong, inside)) continue;
        best = zone.describe();
        best_share = share;
      }
    }
  }
  return best;
}

}  // namespace

std::string find_pattern(const Comparison& comparison) {
  Indices wrong;
  for (size_t i = 0; i < comparison.marks.size(); ++i) {
    if (comparison.marks[i] != Mark::Right) wrong.push_back(i);
  }
  if (wrong.empty()) return "";
  std::vector<std::string> found{value_pattern(comparison, wrong)};
  if (comparison.whole()) {
    if (std::string shift = shift_pattern(comparison, wrong); !shift.empty()) return shift;
    found.push_back(place_pattern(comparison, wrong));
  }
  found.erase(std::remove(found.begin(), found.end(), ""), found.end());
  return join(found, "; and ");
}

}  // namespace warplab
