// Compares a kernel's output with the oracle's.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "judge/cases/dataset.hpp"
#include "model/findings/finding.hpp"

namespace warplab {

enum class Mark : uint8_t { Right, Wrong, Unwritten };

// Rows of output from `first_row` on, value by value: all of a small case, or the neighbourhood of
// a large one's first error.
struct Comparison {
  Buffer output;
  int first_row = 0;
  int rows = 0;
  std::vector<double> expected;
  std::vector<double> tolerance;
  std::vector<double> actual;
  std::vector<Mark> marks;
  size_t wrong_values = 0;  // in all the rows that were compared

  bool whole() const { return rows == output.shape.rows(); }
  size_t index(Position at) const;
  Position position(size_t index) const;
  Position first_wrong() const;
};

// Rows of the output as they came from the device, padding included.
struct OutputRows {
  int first = 0;
  int count = 0;
  std::vector<uint8_t> bytes;
};

// The lab's oracle for those inputs. A whole-output oracle is run once, here.
Oracle oracle_for(const Lab& lab, const Dataset& data, int shift);

finding::WrongOutput describe_first_wrong(const Comparison& comparison,
                                          const std::string& case_name);

// One row, whether it is right or not. `output` must include that row.
Comparison compare_row(const Oracle& oracle, const Dataset& data, const Inputs& inputs,
                       const OutputRows& output, int row);

// Nothing if every value is within its tolerance. NaN never is.
std::optional<Comparison> compare(const Oracle& oracle, const Dataset& data, int shift,
                                  const OutputRows& output);

}  // namespace warplab
