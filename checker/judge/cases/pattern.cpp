#include "judge/cases/pattern.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace warplab {
namespace {

using Indices = std::vector<size_t>;
using Triple = std::array<int, 3>;

using PatternKind = ErrorPattern::Kind;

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

std::optional<PatternKind> value_pattern(const Comparison& c, const Indices& wrong,
                                         Fractions fractions) {
  if (all(wrong, [&](size_t i) { return c.marks[i] == Mark::Unwritten; }))
    return PatternKind::NeverWritten;
  if (all(wrong, [&](size_t i) { return std::isnan(c.actual[i]); })) return PatternKind::NotANumber;
  const bool bytes = c.output.element == Element::U8;
  const auto at_255 = static_cast<size_t>(std::count(c.expected.begin(), c.expected.end(), 255.0));
  if (bytes && wrong.size() >= 3 && 2 * wrong.size() > at_255 &&
      all(wrong, [&](size_t i) { return c.expected[i] == 255; })) {
    return PatternKind::WrappedPast255;
  }
  double largest = 0;
  for (const double value : c.expected) largest = std::max(largest, std::abs(value));
  // Half precision errs by far less than a 200th, and a filter without its smallest tap by more.
  // Truncation errs as much as that filter, so it must have shown itself in another way.
  const double share = fractions == Fractions::Lost ? 1.0 / 32 : 1.0 / 200;
  const double slack = is_real(c.output.element) ? share * largest : 1;
  if (wrong.size() >= 3 && all(wrong, [&](size_t i) {
        return std::abs(c.actual[i] - c.expected[i]) <= c.tolerance[i] + slack;
      })) {
    return PatternKind::Rounding;
  }
  return std::nullopt;
}

std::optional<ErrorPattern> shift_pattern(const Comparison& c, const Indices& wrong) {
  constexpr size_t kFewest = 12;
  if (2 * wrong.size() < c.marks.size()) return std::nullopt;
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
    if (overlap >= kFewest && 10 * matches >= 8 * overlap)
      return ErrorPattern{PatternKind::ShiftedByOne, step};
  }
  return std::nullopt;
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

  ErrorPattern pattern() const {
    return {
        period == Triple{} ? PatternKind::BorderOnly : PatternKind::TileSeams, {}, margin, period};
  }
};

// The smallest zone that holds every wrong cell, if that is unlikely to be chance.
std::optional<ErrorPattern> place_pattern(const Comparison& c, const Indices& wrong) {
  constexpr std::array kPeriods{0, 256, 128, 64, 32, 16, 8};
  const Triple extent = extent_of(c);
  std::optional<ErrorPattern> best;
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
        best = zone.pattern();
        best_share = share;
      }
    }
  }
  return best;
}

}  // namespace

bool loses_fractions(const Comparison& comparison) {
  const std::vector<double>& expected = comparison.expected;
  const std::vector<double>& actual = comparison.actual;
  return std::all_of(expected.begin(), expected.end(),
                     [](double value) { return std::abs(value) < 1; }) &&
         std::all_of(actual.begin(), actual.end(), [](double value) { return value == 0; });
}

std::vector<ErrorPattern> find_patterns(const Comparison& comparison, Fractions fractions) {
  Indices wrong;
  for (size_t i = 0; i < comparison.marks.size(); ++i) {
    if (comparison.marks[i] != Mark::Right) wrong.push_back(i);
  }
  if (wrong.empty()) return {};
  std::vector<ErrorPattern> found;
  if (const auto kind = value_pattern(comparison, wrong, fractions)) found.push_back({*kind});
  if (!comparison.whole()) return found;
  if (const auto shift = shift_pattern(comparison, wrong)) return {*shift};
  if (comparison.output.is_array) return found;
  if (const auto place = place_pattern(comparison, wrong)) found.push_back(*place);
  return found;
}

}  // namespace warplab
