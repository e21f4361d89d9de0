#include "judge/cases/case_view.hpp"

#include <algorithm>
#include <map>

namespace warplab {
namespace {

constexpr size_t kLargestWholeExcerpt = 4096;  // cells

Cell cell_at(const Case& spec, const Buffer& buffer, Position at) {
  if (is_flat(spec, buffer)) return {at.row * buffer.shape.width + at.x, 0, 0};
  return {at.x, at.row % buffer.shape.height, at.row / buffer.shape.height};
}

// With no values yet.
Excerpt excerpt_around(const Case& spec, const Buffer& buffer, Cell centre) {
  const Shape shape = buffer.shape;
  Excerpt excerpt{buffer.name, buffer.element, buffer.channels, is_flat(spec, buffer)};
  excerpt.extent = excerpt.is_flat ? Cell{static_cast<int>(shape.cells()), 1, 1}
                                   : Cell{shape.width, shape.height, shape.depth};
  Cell most = excerpt.extent;
  if (shape.cells() > kLargestWholeExcerpt) {
    most = excerpt.is_flat ? Cell{1024, 1, 1} : Cell{64, 32, 1};
    if (shape.depth > 1) most = {32, 16, 7};
  }
  for (size_t axis = 0; axis < 3; ++axis) {
    const int extent = excerpt.extent[axis];
    const int size = excerpt.size[axis] = std::min(most[axis], extent);
    excerpt.centre[axis] = std::max(0, std::min(centre[axis], extent - 1));
    excerpt.first[axis] = std::clamp(centre[axis] - size / 2, 0, extent - size);
  }
  return excerpt;
}

// Calls visit(row, index within the row) for each value of the excerpt, in order.
template <class Visit>
void for_excerpt_values(const Excerpt& excerpt, Shape shape, Visit visit) {
  const auto [left, top, front] = excerpt.first;
  for (int z = front; z < front + excerpt.size[2]; ++z) {
    for (int y = top; y < top + excerpt.size[1]; ++y) {
      for (int x = left; x < left + excerpt.size[0]; ++x) {
        const int row = z * shape.height + y + x / shape.width;
        for (int channel = 0; channel < excerpt.channels; ++channel)
          visit(row, x % shape.width * excerpt.channels + channel);
      }
    }
  }
}

}  // namespace

bool is_flat(const Case& spec, const Buffer& buffer) {
  const bool is_room_for_arrays = buffer.role == Role::Scratch && spec.output().is_array;
  return buffer.is_array || (buffer.shape.rows() == 1 && (buffer.positional || is_room_for_arrays));
}

size_t Excerpt::index(Cell cell, int channel) const {
  size_t cells = 0;
  for (size_t axis = 3; axis-- > 0;) cells = cells * size[axis] + (cell[axis] - first[axis]);
  return cells * channels + channel;
}

CaseView view_comparison(const Comparison& comparison) {
  const Buffer& buffer = comparison.output;
  const Shape shape = buffer.shape;
  const Position wrong = comparison.first_wrong();
  // Of a volume, only the slice with the first wrong value.
  const int slice = wrong.row / shape.height;
  const int begin = std::max(comparison.first_row, slice * shape.height);
  const int end = std::min(comparison.first_row + comparison.rows, (slice + 1) * shape.height);

  CaseView view;
  Excerpt& excerpt =
      view.expected = {buffer.name, buffer.element, buffer.channels, buffer.is_array};
  if (buffer.is_array) {
    excerpt.extent = {static_cast<int>(shape.cells()), 1, 1};
    excerpt.first = {begin * shape.width, 0, 0};
    excerpt.size = {(end - begin) * shape.width, 1, 1};
    excerpt.centre = {wrong.row * shape.width + wrong.x, 0, 0};
  } else {
    excerpt.extent = {shape.width, shape.height, shape.depth};
    excerpt.first = {0, begin % shape.height, slice};
    excerpt.size = {shape.width, end - begin, 1};
    excerpt.centre = {wrong.x, wrong.row % shape.height, slice};
  }
  for (size_t i = comparison.index({0, begin, 0}); i < comparison.index({0, end, 0}); ++i) {
    excerpt.values.push_back(comparison.expected[i]);
    view.actual.push_back({comparison.marks[i], comparison.actual[i], comparison.tolerance[i]});
  }
  return view;
}

CaseView view_case(const Lab& lab, const Dataset& data, const RunOutput& output, Position focus) {
  const Case& spec = data.spec();
  const Inputs inputs = data.inputs(0);
  const Cell centre = cell_at(spec, spec.output(), focus);
  CaseView view;
  if (lab.shown_settings) view.settings = lab.shown_settings(spec.settings);
  for (int i = 0; i < data.buffer_count(); ++i) {
    const Buffer& buffer = spec.buffers[i];
    if (buffer.role != Role::Input) continue;
    const Cell same = lab.is_reduction ? Cell{} : centre;
    Excerpt& input = view.inputs.emplace_back(excerpt_around(
        spec, buffer, lab.input_cell_for ? lab.input_cell_for(inputs, i, centre) : same));
    for_excerpt_values(input, buffer.shape, [&](int row, int index) {
      input.values.push_back(inputs.value(i, index, row));
    });
  }

  const Oracle oracle = oracle_for(lab, data, 0);
  const size_t pitch = data.pitch(data.buffer_count() - 1);
  const size_t element_size = size_of(spec.output().element);
  std::map<int, Comparison> rows;
  view.expected = excerpt_around(spec, spec.output(), centre);
  for_excerpt_values(view.expected, spec.output().shape, [&](int row, int index) {
    if (rows.count(row) == 0) {
      const OutputRows bytes =
          output.read_row ? output.read_row(row) : OutputRows{row, 1, std::vector<uint8_t>(pitch)};
      rows.emplace(row, compare_row(oracle, data, inputs, bytes, row));
    }
    const Comparison& compared = rows.at(row);
    view.expected.values.push_back(compared.expected[index]);
    ActualValue& actual = view.actual.emplace_back(
        ActualValue{std::nullopt, compared.actual[index], compared.tolerance[index]});
    if (output.read_row && output.is_final(row * pitch + index * element_size))
      actual.mark = compared.marks[index];
  });
  return view;
}

}  // namespace warplab
