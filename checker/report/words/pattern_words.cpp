#include "report/words/pattern_words.hpp"

#include <fmt/format.h>

#include <array>
#include <vector>

#include "report/words/basic_words.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// "the last column", "the first 2 and the last 2 rows of each 16-row tile".
std::string band_words(const EdgeBand& band, size_t axis) {
  const std::string line = std::array{"column", "row", "slice"}.at(axis);
  const auto end_words = [](const char* end, int count) {
    return count == 1 ? std::string(end) : fmt::format("{} {}", end, count);
  };
  std::vector<std::string> ends;
  if (band.first > 0) ends.push_back(end_words("the first", band.first));
  if (band.last > 0) ends.push_back(end_words("the last", band.last));
  return fmt::format("{} {}{}{}", join(ends, " and "), line,
                     band.first > 1 || band.last > 1 ? "s" : "",
                     band.tile > 0 ? fmt::format(" of every {}", band.tile) : "");
}

std::string places_words(const ErrorPattern& pattern) {
  std::vector<std::string> bands;
  for (size_t axis = 0; axis < 3; ++axis) {
    if (!pattern.bands[axis].is_empty()) bands.push_back(band_words(pattern.bands[axis], axis));
  }
  if (pattern.only_where_bands_cross && bands.size() > 1)
    return "the corners, where " + join(bands, " meet ");
  return join(bands, ", and in ");
}

std::string shift_words(const ErrorPattern& pattern, bool is_flat) {
  if (is_flat)
    return fmt::format("element i holds the value that belongs in element i{:+}", pattern.shift[0]);
  std::vector<std::string> steps;
  for (size_t axis = 0; axis < 3; ++axis) {
    if (pattern.shift[axis] != 0)
      steps.push_back(fmt::format("{}{:+}", "xyz"[axis], pattern.shift[axis]));
  }
  return "each place holds the value that belongs at " + join(steps, ", ");
}

std::string pattern_meaning(const ErrorPattern& pattern, const finding::WrongOutput& wrong) {
  const std::string in_case =
      wrong.pattern_case_name.empty()
          ? "In this output"
          : "In " + case_words(wrong.pattern_case_number, wrong.pattern_case_name);
  switch (pattern.kind) {
    case ErrorPattern::Kind::NeverWritten:
      return std::string("The wrong values are still what the output held before the launch") +
             (wrong.element_size == 1 ? "" : ", or were computed from it");
    case ErrorPattern::Kind::NotANumber:
      return "The checker fills the output, the scratch memory and the padding with NaN (not a "
             "number), so your kernel probably read one of those before writing it";
    case ErrorPattern::Kind::WrappedPast255:
      return "Only the results that should be clamped to 255 are wrong";
    case ErrorPattern::Kind::Rounding:
      return "The wrong values are close to the right ones. Look for a value that is truncated "
             "instead of rounded, or for a type with too little precision";
    case ErrorPattern::Kind::ShiftedByOne:
      return fmt::format("{}, {}", in_case, shift_words(pattern, wrong.cell.size() == 1));
    case ErrorPattern::Kind::BorderOnly:
    case ErrorPattern::Kind::TileSeams:
      break;
  }
  return fmt::format("{}, the wrong values are in {}", in_case, places_words(pattern));
}

}  // namespace

std::string pattern_words(const finding::WrongOutput& wrong) {
  std::vector<std::string> sentences;
  sentences.reserve(wrong.patterns.size());
  for (const ErrorPattern& pattern : wrong.patterns)
    sentences.push_back(
        fmt::format("Pattern: {}. {}", name_of(pattern.kind), pattern_meaning(pattern, wrong)));
  return join(sentences, ". ");
}

}  // namespace warplab
