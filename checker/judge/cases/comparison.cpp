#include "judge/cases/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <memory>
#include "support/parallel.hpp"

namespace warplab {
namespace {

constexpr int kValuesKept = 1 << 20;

template <class T>
void append(std::vector<T>& to, const std::vector<T>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

}  // namespace

Comparison compare_row(const Oracle& oracle, const Dataset& data, const Inputs& inputs,
                       const OutputRows& output, int row) {
  const int last = data.buffer_count() - 1;
  const Buffer& buffer = data.spec().output();
  const int count = buffer.row_values();
  const int size = size_of(buffer.element);
  const uint8_t* bytes = &output.bytes[(row - output.first) * data.pitch(last)];

  ExpectedRow expected{std::vector<double>(count), std::vector<double>(count)};
  oracle(inputs, row, expected);
  Comparison result{buffer,
                    row,
                    1,
                    std::move(expected.value),
                    std::move(expected.tolerance),
                    std::vector<double>(count),
                    std::vector<Mark>(count, Mark::Right)};
  for (int i = 0; i < count; ++i) {
    result.actual[i] = load_element(buffer.element, bytes, i);
    if (std::abs(result.actual[i] - result.expected[i]) <= result.tolerance[i]) continue;
    const uint8_t* value = bytes + ptrdiff_t{i} * size;
    const bool untouched = std::count(value, value + size, data.poison(last)) == size;
    result.marks[i] = untouched ? Mark::Unwritten : Mark::Wrong;
    ++result.wrong_values;
  }
  return result;
}

size_t Comparison::index(Position at) const {
  return (static_cast<size_t>(at.row - first_row) * output.shape.width + at.x) * output.channels +
         at.channel;
}

Position Comparison::position(size_t index) const {
  const auto within = static_cast<int>(index % output.row_values());
  return {within / output.channels, first_row + static_cast<int>(index / output.row_values()),
          within % output.channels};
}

Position Comparison::first_wrong() const {
  const auto wrong = [](Mark mark) { return mark != Mark::Right; };
  return position(std::find_if(marks.begin(), marks.end(), wrong) - marks.begin());
}

Oracle oracle_for(const Lab& lab, const Dataset& data, int shift) {
  if (lab.make_oracle) return lab.make_oracle(data.inputs(shift));
  if (!lab.whole_oracle) return lab.oracle;
  const Buffer& buffer = data.spec().output();
  const size_t values = buffer.shape.cells() * buffer.channels;
  const auto whole = std::make_shared<ExpectedRow>(
      ExpectedRow{std::vector<double>(values), std::vector<double>(values)});
  lab.whole_oracle(data.inputs(shift), *whole);
  return [whole](const Inputs& /*inputs*/, int row, ExpectedRow& expected) {
    const size_t count = expected.value.size();
    std::copy_n(&whole->value[row * count], count, expected.value.begin());
    std::copy_n(&whole->tolerance[row * count], count, expected.tolerance.begin());
  };
}

finding::WrongOutput describe_first_wrong(const Comparison& comparison,
                                          const std::string& case_name) {
  const Position at = comparison.first_wrong();
  const Buffer& buffer = comparison.output;
  const size_t i = comparison.index(at);
  finding::WrongOutput wrong{case_name, {at.x, at.row % buffer.shape.height}};
  if (buffer.is_array) wrong.cell = {at.row * buffer.shape.width + at.x};
  wrong.array = buffer.name;
  wrong.output_byte = {at.row, (at.x * buffer.channels + at.channel) * size_of(buffer.element)};
  if (buffer.shape.depth > 1) wrong.cell.push_back(at.row / buffer.shape.height);
  if (buffer.channels > 1) wrong.channel = at.channel;
  if (comparison.marks[i] != Mark::Unwritten) wrong.actual = comparison.actual[i];
  wrong.expected = comparison.expected[i];
  wrong.tolerance = comparison.tolerance[i];
  wrong.element_size = size_of(buffer.element);
  wrong.wrong_values = comparison.wrong_values;
  return wrong;
}

std::optional<Comparison> compare(const Oracle& oracle, const Dataset& data, int shift,
                                  const OutputRows& output) {
  const Inputs inputs = data.inputs(shift);
  std::vector<size_t> wrong(output.count);
  const auto count_wrong = [&](size_t i) {
    wrong[i] =
        compare_row(oracle, data, inputs, output, output.first + static_cast<int>(i)).wrong_values;
  };
  parallel_for(output.count, count_wrong, output.bytes.size() > kValuesKept ? core_count() : 1);
  const auto first = std::find_if(wrong.begin(), wrong.end(), [](size_t n) { return n > 0; });
  if (first == wrong.end()) return std::nullopt;

  const Buffer& buffer = data.spec().output();
  const int rows =
      std::min(output.count, std::max(1, kValuesKept / std::max(buffer.row_values(), 1)));
  const int start =
      std::clamp(static_cast<int>(first - wrong.begin()) - rows / 2, 0, output.count - rows);
  Comparison all{buffer, output.first + start, rows};
  for (int i = 0; i < rows; ++i) {
    const Comparison row = compare_row(oracle, data, inputs, output, all.first_row + i);
    append(all.expected, row.expected);
    append(all.tolerance, row.tolerance);
    append(all.actual, row.actual);
    append(all.marks, row.marks);
  }
  all.wrong_values = std::accumulate(wrong.begin(), wrong.end(), size_t{0});
  return all;
}

}  // namespace warplab
