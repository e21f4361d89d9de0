#include "judge/cases/pattern.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "judge/cases/place_pattern.hpp"

namespace warplab {
namespace {

using PatternKind = ErrorPattern::Kind;
using Comparisons = std::vector<const Comparison*>;

constexpr double kNearlyAllValues = 0.95;

// Counts how many of some values pass a test.
struct Tally {
  double passed = 0;
  double all = 0;

  void add(bool passes) {
    passed += passes ? 1 : 0;
    ++all;
  }
  bool reaches(double share, double fewest) const { return all >= fewest && passed >= share * all; }
};

// `test_for` makes the test of one comparison's values.
template <class TestFor>
bool explains_wrong_values(const Comparisons& cases, double fewest, TestFor test_for) {
  Tally tally;
  for (const Comparison* c : cases) {
    const auto test = test_for(*c);
    for (size_t i = 0; i < c->marks.size(); ++i) {
      if (c->marks[i] != Mark::Right) tally.add(test(i));
    }
  }
  return tally.reaches(kNearlyAllValues, fewest);
}

// Whether fractions came out as zero, as they do when floats pass through an int.
bool loses_fractions(const Comparison* c) {
  return std::all_of(c->expected.begin(), c->expected.end(),
                     [](double value) { return std::abs(value) < 1; }) &&
         std::all_of(c->actual.begin(), c->actual.end(), [](double value) { return value == 0; });
}

bool wraps_past_255(const Comparisons& cases) {
  Tally clamped_are_wrong;
  Tally others_are_right;
  for (const Comparison* c : cases) {
    if (c->output.element != Element::U8) return false;
    for (size_t i = 0; i < c->marks.size(); ++i) {
      const bool right = c->marks[i] == Mark::Right;
      c->expected[i] == 255 ? clamped_are_wrong.add(!right) : others_are_right.add(right);
    }
  }
  return clamped_are_wrong.reaches(0.6, 3) && others_are_right.reaches(1, 8);
}

// The size of the values that went into a result, which may itself be near zero. A few huge values
// must not make every error look small.
double usual_magnitude(const Comparison& c) {
  std::vector<double> sizes(c.expected.size());
  std::transform(c.expected.begin(), c.expected.end(), sizes.begin(),
                 [](double value) { return std::abs(value); });
  const auto middle = sizes.begin() + static_cast<ptrdiff_t>(sizes.size() / 2);
  std::nth_element(sizes.begin(), middle, sizes.end());
  return std::min(*std::max_element(middle, sizes.end()), 6 * *middle);
}

bool is_rounding(const Comparisons& cases) {
  const Element element = cases[0]->output.element;
  if (element != Element::U8 && !is_real(element)) return false;  // whole numbers are not rounded
  // Half precision is off by far less than a 200th, and a filter without its smallest tap by more.
  // Truncation is as far off as that filter, so it counts only if some case has lost its fractions.
  const bool truncates = std::any_of(cases.begin(), cases.end(), loses_fractions);
  const double share = truncates ? 1.0 / 12 : 1.0 / 200;
  return explains_wrong_values(cases, 3, [&](const Comparison& c) {
    return [&, usual = usual_magnitude(c)](size_t i) {
      const double slack = is_real(element) ? share * std::max(usual, std::abs(c.expected[i])) : 1;
      return std::abs(c.actual[i] - c.expected[i]) <= c.tolerance[i] + slack;
    };
  });
}

std::optional<PatternKind> value_pattern(const Comparisons& cases) {
  const auto unwritten = [](const Comparison& c) {
    return [&c](size_t i) { return c.marks[i] == Mark::Unwritten; };
  };
  const auto not_a_number = [](const Comparison& c) {
    return [&c](size_t i) { return std::isnan(c.actual[i]); };
  };
  if (explains_wrong_values(cases, 1, unwritten)) return PatternKind::NeverWritten;
  if (explains_wrong_values(cases, 1, not_a_number)) return PatternKind::NotANumber;
  if (wraps_past_255(cases)) return PatternKind::WrappedPast255;
  if (is_rounding(cases)) return PatternKind::Rounding;
  return std::nullopt;
}

// Whether each value is the one that belongs one step away. The right values must agree too, since
// they can be right only where they equal that neighbour.
bool is_shifted_by(const Comparison& c, std::array<int, 3> step) {
  constexpr double kFewest = 12;
  const Shape shape = c.output.shape;
  Tally of_all;
  Tally of_wrong;
  for (size_t i = 0; i < c.marks.size(); ++i) {
    const Position at = c.position(i);
    const int x = at.x + step[0];
    const int y = at.row % shape.height + step[1];
    const int z = at.row / shape.height + step[2];
    if (std::min({x, y, z}) < 0 || !Shape{x + 1, y + 1, z + 1}.fits_in(shape)) continue;
    const size_t other = c.index({x, z * shape.height + y, at.channel});
    const bool matches = std::abs(c.actual[i] - c.expected[other]) <= c.tolerance[other];
    of_all.add(matches);
    if (c.marks[i] != Mark::Right) of_wrong.add(matches);
  }
  return of_all.reaches(kNearlyAllValues, kFewest) && of_wrong.reaches(kNearlyAllValues, kFewest) &&
         2 * of_wrong.all >= static_cast<double>(c.wrong_values);
}

std::optional<ErrorPattern> shift_pattern(const Comparison& c) {
  for (int code = 0; code < 27; ++code) {
    const std::array step{code % 3 - 1, code / 3 % 3 - 1, code / 9 - 1};
    if (c.output.is_array && (step[1] != 0 || step[2] != 0)) continue;
    if (is_shifted_by(c, step)) return ErrorPattern{PatternKind::ShiftedByOne, step};
  }
  return std::nullopt;
}

}  // namespace

std::vector<ErrorPattern> find_patterns(const Comparison& clearest, const Comparisons& all) {
  const std::optional<PatternKind> in_values =
      value_pattern(all.empty() ? Comparisons{&clearest} : all);
  std::optional<ErrorPattern> in_places;
  if (clearest.whole()) {
    if (const auto shift = shift_pattern(clearest)) return {*shift};
    if (!clearest.output.is_array) in_places = place_pattern(clearest);
  }
  std::vector<ErrorPattern> found;
  // Rounding errors would be everywhere, and not only at edges.
  if (in_values && !(in_values == PatternKind::Rounding && in_places))
    found.push_back({*in_values});
  if (in_places) found.push_back(*in_places);
  return found;
}

}  // namespace warplab
