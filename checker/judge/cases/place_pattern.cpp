#include "judge/cases/place_pattern.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <tuple>
#include <vector>

namespace warplab {
namespace {

// A cell is wrong if any of its channels is.
struct WrongCells {
  std::array<int, 3> extent;
  std::vector<bool> is_wrong;

  explicit WrongCells(const Comparison& c)
      : extent{c.output.shape.width, c.output.shape.height, c.output.shape.depth},
        is_wrong(c.output.shape.cells()) {
    for (size_t i = 0; i < c.marks.size(); ++i) {
      if (c.marks[i] != Mark::Right) is_wrong[i / c.output.channels] = true;
    }
  }

  std::array<int, 3> coordinates(size_t cell) const {
    const auto row = static_cast<int>(cell / extent[0]);
    return {static_cast<int>(cell % extent[0]), row % extent[1], row / extent[1]};
  }
};

bool in_band(const EdgeBand& band, int n, int extent) {
  const int length = band.tile > 0 ? band.tile : extent;
  return n % length < band.first || n % length >= length - band.last;
}

// A mistake at the edges of tiles may or may not show at the edges of the output, which are padded.
bool tells_nothing(const EdgeBand& band, int n, int extent) {
  const int margin = band.tile > 0 ? std::max(band.first, band.last) : 0;
  return n < margin || n >= extent - margin;
}

// For each column, row or slice: whether it has clearly more wrong cells than the cleanest.
std::vector<bool> bad_lines(const WrongCells& cells, size_t axis) {
  std::vector<int> counts(cells.extent[axis]);
  for (size_t i = 0; i < cells.is_wrong.size(); ++i)
    counts[cells.coordinates(i)[axis]] += cells.is_wrong[i] ? 1 : 0;
  const auto [least, most] = std::minmax_element(counts.begin(), counts.end());
  std::vector<bool> bad(counts.size());
  for (size_t n = 0; n < counts.size(); ++n) bad[n] = 3 * (counts[n] - *least) > *most - *least;
  return bad;
}

int run_of_bad_lines(const std::vector<bool>& bad, int from, int step) {
  int count = 0;
  for (int n = from; n >= 0 && n < static_cast<int>(bad.size()) && bad[n]; n += step) ++count;
  return count;
}

// The band that matches the bad lines, or an empty one.
EdgeBand fit_band(const std::vector<bool>& bad) {
  constexpr int kSmallestTile = 4;
  constexpr int kLargestTile = 1024;
  const auto extent = static_cast<int>(bad.size());
  const auto bad_count = static_cast<int>(std::count(bad.begin(), bad.end(), true));
  const EdgeBand border{0, run_of_bad_lines(bad, 0, 1), run_of_bad_lines(bad, extent - 1, -1)};
  if (border.first + border.last == bad_count) return 2 * bad_count <= extent ? border : EdgeBand();

  EdgeBand best;
  std::tuple<int, int> best_rank{bad_count / 10 + 1, 0};
  for (int tile = kSmallestTile; tile < std::min(extent, kLargestTile + 1); ++tile) {
    // One seam could be at any size, so it counts only at a likely one.
    const bool is_likely = tile >= 8 && (tile & (tile - 1)) == 0;
    if (2 * tile >= extent && !is_likely) continue;
    const EdgeBand band{tile, run_of_bad_lines(bad, tile, 1), run_of_bad_lines(bad, tile - 1, -1)};
    if (band.is_empty() || 2 * (band.first + band.last) > tile) continue;
    int misfits = 0;
    for (int n = 0; n < extent; ++n)
      misfits += !tells_nothing(band, n, extent) && in_band(band, n, extent) != bad[n] ? 1 : 0;
    const std::tuple rank{misfits, is_likely ? 0 : 1};
    if (rank < best_rank) std::tie(best, best_rank) = std::tie(band, rank);
  }
  return best;
}

// The cells that the pattern gets wrong, or nothing if it does not explain the wrong cells.
std::optional<double> misfits_of(const ErrorPattern& pattern, const WrongCells& cells) {
  std::array<std::array<double, 2>, 2> count{};  // by whether inside, and whether wrong
  double all_wrong = 0;
  for (size_t i = 0; i < cells.is_wrong.size(); ++i) {
    const std::array<int, 3> at = cells.coordinates(i);
    bool in_any = false;
    bool in_all = true;
    bool is_ignored = false;
    for (size_t axis = 0; axis < 3; ++axis) {
      const EdgeBand& band = pattern.bands[axis];
      if (band.is_empty()) continue;
      const bool inside = in_band(band, at[axis], cells.extent[axis]);
      in_any |= inside;
      in_all &= inside;
      is_ignored |= tells_nothing(band, at[axis], cells.extent[axis]);
    }
    all_wrong += cells.is_wrong[i] ? 1 : 0;
    const bool inside = pattern.only_where_bands_cross ? in_all : in_any;
    if (!is_ignored) ++count[inside ? 1 : 0][cells.is_wrong[i] ? 1 : 0];
  }
  const auto [right_outside, wrong_outside] = count[0];
  const auto [right_inside, wrong_inside] = count[1];
  constexpr double kFewestWrong = 4;
  const bool explains_the_wrong =
      wrong_inside >= std::max({kFewestWrong, 19 * wrong_outside, all_wrong / 4});
  const bool spares_the_right =
      2 * right_inside <= wrong_inside && 5 * right_inside <= right_outside;
  if (!explains_the_wrong || !spares_the_right) return std::nullopt;
  return right_inside + wrong_outside;
}

}  // namespace

std::optional<ErrorPattern> place_pattern(const Comparison& comparison) {
  const WrongCells cells(comparison);
  std::array<EdgeBand, 3> fitted;
  for (size_t axis = 0; axis < 3; ++axis) fitted[axis] = fit_band(bad_lines(cells, axis));

  std::optional<ErrorPattern> best;
  double fewest_misfits = INFINITY;
  for (const bool crossing : {false, true}) {
    for (unsigned axes = 1; axes < 8; ++axes) {
      ErrorPattern pattern{ErrorPattern::Kind::BorderOnly, {}, {}, crossing};
      for (size_t axis = 0; axis < 3; ++axis) {
        if ((axes >> axis & 1U) != 0) pattern.bands[axis] = fitted[axis];
        if (pattern.bands[axis].tile > 0) pattern.kind = ErrorPattern::Kind::TileSeams;
      }
      const auto bands = std::count_if(pattern.bands.begin(), pattern.bands.end(),
                                       [](const EdgeBand& band) { return !band.is_empty(); });
      if (bands < (crossing ? 2 : 1)) continue;
      const std::optional<double> misfits = misfits_of(pattern, cells);
      if (!misfits || *misfits >= fewest_misfits) continue;
      best = pattern;
      fewest_misfits = *misfits;
    }
  }
  return best;
}

}  // namespace warplab
