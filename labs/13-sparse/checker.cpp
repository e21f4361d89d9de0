// The lab's cases, its right answers and its targets.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "lab/arrays.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr int kMostRows = 1 << 21;
constexpr int kLongestRow = 1 << 16;
constexpr int kMostEntries = 35'000'320;

enum Input : uint8_t { X, RowStart, Column, Value };
enum class Numbers : uint8_t { Whole, Fractions };

// Sums of small whole numbers are exact in any order, so one entry that is dropped always shows.
Case make_case(const std::string& name, const std::vector<int>& lengths, int columns,
               Numbers numbers = Numbers::Whole) {
  std::vector<double> starts{0};
  for (const int length : lengths) starts.push_back(starts.back() + length);
  const auto rows = static_cast<int>(lengths.size());
  const auto entries = static_cast<int>(starts.back());

  const Fill whole = [](Position, Random& random) {
    return random.integer(1, 5) * random.pick({-1, 1});
  };
  const Fill values = numbers == Numbers::Whole ? whole : random_reals(-1, 1);
  // As in most real matrices, neighbouring entries are in nearby columns. The first is in the last
  // column.
  const Fill nearby = [=](Position at, Random& random) {
    const int first = static_cast<int>(at.row * int64_t{7919} * 31 % columns);
    return columns - 1 - (first + at.x + (at.x > 0 ? random.integer(0, 3) : 0)) % columns;
  };
  Buffer row_start = input("row_start", Element::I32, std::move(starts));
  row_start.known_to_prepare = row_start.is_array = true;
  return {counted(rows, "row") + " " + name,
          {input_array("x", Element::F32, columns, values), row_start,
           input_array("column", Element::I32, entries, nearby),
           input_array("value", Element::F32, entries, values), output_array(Element::F32, rows)},
          numbers == Numbers::Whole ? 0.0 : 0x1p-24,
          static_cast<size_t>(std::max(rows, entries))};
}

std::vector<int> random_lengths(int rows, int shortest, int longest, Random& random) {
  std::vector<int> lengths(rows);
  for (int& length : lengths) length = random.integer(shortest, longest);
  return lengths;
}

// Short rows, a few long ones, and one of the `longest`. The short ones are then adjusted to make
// exactly `entries`.
Case uneven_case(int rows, int longest, int entries) {
  constexpr int kShortest = 5;
  Random random(1);
  std::vector<int> lengths = random_lengths(rows, kShortest, 23, random);
  for (int i = 0; i < rows / 4096; ++i)
    lengths[random.integer(0, rows - 1)] = random.integer(1000, longest / 3);
  lengths[rows / 2] = longest;
  for (int missing = entries - std::accumulate(lengths.begin(), lengths.end(), 0); missing > 0;
       --missing) {
    const int row = random.integer(0, rows - 2);
    ++lengths[row < rows / 2 ? row : row + 1];
  }
  return make_case("with 5 to " + std::to_string(longest) + " entries", lengths, rows);
}

std::vector<Case> cases(Random& random) {
  std::vector<int> gaps(3000);  // long runs of empty rows, at both ends too
  gaps[700] = 2048;
  gaps[701] = 1;
  gaps[2500] = 2047;
  return {make_case("with 1 entry", {1}, 1),
          make_case("with no entries", {0}, 1),
          make_case("with no entries", std::vector<int>(300), 7),
          make_case("with 0 to 3 entries", {2, 0, 3, 1, 0}, 4),
          make_case("with about 32 or 64 entries", {31, 32, 33, 0, 63, 64, 65}, 50),
          make_case("with 0 to 3 entries", random_lengths(257, 0, 3, random), 33),
          make_case("with 1 to 20 entries", random_lengths(1025, 1, 20, random), 3001),
          make_case("with 16 entries", std::vector<int>(512, 16), 100),
          make_case("with 100 to 700 entries", random_lengths(33, 100, 700, random), 999),
          make_case("with 0 to 17001 entries", {3, 0, 17'001, 2, 1}, 5000),
          make_case("that are nearly all empty", gaps, 64),
          make_case("with fractions", random_lengths(40, 0, 40, random), 70, Numbers::Fractions)};
}

// The case that reaches every limit can have only one row of that length.
std::vector<Case> cases_with_sizes(const std::vector<int>& sizes, Random& /*random*/) {
  std::vector<int> lengths(sizes[0]);
  std::fill_n(lengths.begin(), sizes[0] / 32, 1);
  lengths.back() = sizes[1];

  return {make_case("and " + counted(sizes[2], "column") + ", with a last row of length " +
                        std::to_string(lengths.back()),
                    lengths, sizes[2])};
}

// The height gives the rows, and the width the columns.
std::vector<Case> cases_of_size(Shape shape, Random& random) {
  if (!shape.fits_in({kMostRows, kMostRows})) return {};
  return {
      make_case("with 0 to 16 entries", random_lengths(shape.height, 0, 16, random), shape.width)};
}

void oracle(const Inputs& inputs, int output_row, ExpectedRow& expected) {
  const auto error = inputs.spec.settings.as<double>();
  const int* starts = inputs.row<int>(RowStart, 0) + output_row * expected.value.size();
  for (size_t i = 0; i < expected.value.size(); ++i) {
    for (int e = starts[i]; e < starts[i + 1]; ++e) {
      const double product = double{element_of<float>(inputs, Value, e)} *
                             element_of<float>(inputs, X, element_of<int>(inputs, Column, e));
      expected.value[i] += product;
      expected.tolerance[i] += (starts[i + 1] - starts[i] + 1) * error * std::abs(product);
    }
  }
}

// For an output, this gives the first entry of its row, and the element of x that goes with it.
Cell input_cell_for(const Inputs& inputs, int buffer, Cell output) {
  if (buffer == RowStart) return output;
  const int* starts = inputs.row<int>(RowStart, 0) + output[0];
  if (buffer != X) return {starts[0], 0, 0};
  return {starts[0] < starts[1] ? element_of<int>(inputs, Column, starts[0]) : 0, 0, 0};
}

// A launch cannot end before its longest warp does.
double longest_warp(const Profiles& launches) {
  double instructions = 0;
  for (const LaunchProfile& launch : launches) instructions += launch.longest_warp.instructions;
  return instructions;
}

Lab describe() {
  Lab lab;
  lab.title = "One long row holds up the whole GPU";
  lab.cases = cases;
  lab.cases_of_size = cases_of_size;
  lab.cases_with_sizes = cases_with_sizes;
  lab.limits = {{"rows", kMostRows}, {"entries in a row", kLongestRow}, {"columns", kMostRows}};
  lab.counted_case = [](Random&) { return uneven_case(16'384, 50'000, 88 * kArrayRow); };
  lab.benchmarks = [](Random&) {
    return std::vector{uneven_case(kMostRows, 50'000, kMostEntries)};
  };
  lab.oracle = oracle;
  lab.input_cell_for = input_cell_for;
  lab.targets = {
      launch_target("longest-warp", 3000, "instructions in the longest-running warp", longest_warp),
      counter_target("loaded-sectors", 60, "global sectors loaded per 32 entries",
                     [](const Counters& c) { return c.global_load_sectors; })};
  lab.least_speedup = 4;
  lab.busiest_place = 0.5;  // the longest row
  lab.goal.share_of_floor = 0.84;
  lab.goal.share_of_libraries = 1;
  lab.forbids_libraries = true;
  return lab;
}

}  // namespace
}  // namespace warplab

WARPLAB_LAB(warplab::describe);
