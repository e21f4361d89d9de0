#include "report/text/mismatch_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "report/text/panels.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// The text of one value, by its index in an excerpt. It ends in a mark or a space.
using ValueText = std::function<std::string(size_t index)>;

struct ValueColumn {
  std::string heading;
  const Excerpt& excerpt;
  ValueText text;
};

// An axis is shown whole if it has at most `whole` places, and is otherwise cut to `part`.
struct AxisLimit {
  int whole;
  int part;
};

struct ViewLimits {
  AxisLimit columns;
  AxisLimit rows;
  AxisLimit input_rows;  // more, for a filter's neighbours
  AxisLimit slices;
  AxisLimit elements;  // of a flat array
};

constexpr ViewLimits kBriefLimits{{8, 8}, {7, 7}, {7, 7}, {1, 1}, {8, 8}};
constexpr ViewLimits kFullLimits{{64, 64}, {20, 11}, {20, 17}, {5, 1}, {40, 17}};

struct Span {
  int begin;
  int end;

  int size() const { return end - begin; }
};

Span span_of(const Excerpt& excerpt, size_t axis, AxisLimit limit) {
  const int low = excerpt.first[axis];
  const int available = excerpt.size[axis];
  const int size = available <= limit.whole ? available : std::min(limit.part, available);
  const int begin = std::clamp(excerpt.centre[axis] - size / 2, low, low + available - size);
  return {begin, begin + size};
}

std::string value_text(double value, Element element, int digits) {
  // An oracle may expect a fraction in an output of whole numbers.
  if (element == Element::U8) return fmt::format("{:.4g}", value);
  return fmt::format("{:.{}g}", value, is_real(element) ? digits : 10);
}

// Enough that no wrong value looks like the right one.
int digits_for(const CaseView& view) {
  constexpr int kUsualDigits = 6;
  const Element element = view.expected.element;
  for (size_t i = 0; i < view.actual.size(); ++i) {
    if (view.actual[i].mark == Mark::Wrong &&
        value_text(view.actual[i].value, element, kUsualDigits) ==
            value_text(view.expected.values[i], element, kUsualDigits))
      return element == Element::F64 ? 17 : 9;
  }
  return kUsualDigits;
}

class ViewWriter {
 public:
  ViewWriter(const CaseView& view, const ViewLimits& limits, const Style& style)
      : view_(view), limits_(limits), style_(style), digits_(digits_for(view)) {}

  std::string text() const {
    std::vector<Panel> panels;
    std::vector<std::vector<ValueColumn>> tables;
    const auto add_to_table = [&](const ValueColumn& column) {
      const auto same = std::find_if(tables.begin(), tables.end(), [&](const auto& table) {
        const Excerpt& other = table[0].excerpt;
        return other.extent == column.excerpt.extent && other.centre == column.excerpt.centre;
      });
      (same != tables.end() ? *same : tables.emplace_back()).push_back(column);
    };
    for (const ShownSetting& setting : view_.settings) add_setting(setting, panels);
    for (const Excerpt& input : view_.inputs) {
      if (input.is_flat) {
        add_to_table(column_of(input.name, input));
        continue;
      }
      const Span xs = columns_that_fit({column_of(input.name, input)}, limits_.input_rows, 1);
      for (const int z : slices_of(input))
        panels.push_back(grid(column_of(input.name, input), xs, limits_.input_rows, z));
    }
    const ValueColumn expected = column_of("expected " + view_.expected.name, view_.expected);
    const ValueColumn actual{"your " + view_.expected.name, view_.expected,
                             [&](size_t i) { return actual_text(view_.actual[i]); }};
    if (view_.expected.is_flat) {
      add_to_table(expected);
      add_to_table(actual);
    }
    for (const std::vector<ValueColumn>& columns : tables) panels.push_back(table(columns));
    return view_.expected.is_flat ? panels_text(panels)
                                  : with_output_grids(panels, expected, actual);
  }

 private:
  ValueColumn column_of(const std::string& heading, const Excerpt& excerpt) const {
    return {heading, excerpt, [&excerpt, this](size_t i) {
              return value_text(excerpt.values[i], excerpt.element, digits_) + " ";
            }};
  }

  std::string actual_text(const ActualValue& actual) const {
    if (!actual.mark) return "? ";
    const std::string number = value_text(actual.value, view_.expected.element, digits_);
    if (actual.mark == Mark::Right) return number + " ";
    return style_.bad((actual.mark == Mark::Unwritten ? "." : number) + "*");
  }

  // A pixel's channels are written as "12/200/7".
  static std::string cell_text(const ValueColumn& column, Cell cell) {
    std::string text;
    for (int channel = 0; channel < column.excerpt.channels; ++channel) {
      if (ends_with(text, " ")) text.pop_back();
      text += (channel > 0 ? "/" : "") + column.text(column.excerpt.index(cell, channel));
    }
    return text;
  }

  void add_setting(const ShownSetting& setting, std::vector<Panel>& panels) const {
    Panel& panel = panels.emplace_back(Panel{style_.bold(setting.name)});
    const size_t per_row =
        setting.rows > 1 ? std::max<size_t>(setting.values.size() / setting.rows, 1) : 1;
    for (size_t i = 0; i < setting.values.size(); ++i) {
      if (i % per_row == 0) panel.rows.emplace_back();
      if (setting.rows <= 1 && setting.values.size() > 1)
        panel.rows.back().push_back(style_.faint(fmt::format("[{}]", i)));
      panel.rows.back().push_back(value_text(setting.values[i], Element::F64, digits_));
    }
  }

  Panel table(const std::vector<ValueColumn>& columns) const {
    const Excerpt& first = columns[0].excerpt;
    const Span span = span_of(first, 0, limits_.elements);
    Panel panel{"", {{style_.faint("element")}}};
    for (const ValueColumn& column : columns)
      panel.rows[0].push_back(" " + style_.bold(column.heading) + " ");
    for (int i = span.begin; i < span.end; ++i) {
      auto& row = panel.rows.emplace_back(1, style_.faint(std::to_string(i)));
      for (const ValueColumn& column : columns) row.push_back(cell_text(column, {i, 0, 0}));
    }
    if (span.size() < first.extent[0])
      panel.rows.push_back({style_.faint(fmt::format("of {}", first.extent[0]))});
    return panel;
  }

  std::vector<int> slices_of(const Excerpt& excerpt) const {
    const Span span = span_of(excerpt, 2, limits_.slices);
    std::vector<int> slices;
    for (int z = span.begin; z < span.end; ++z) slices.push_back(z);
    return slices;
  }

  Panel grid(const ValueColumn& column, Span xs, AxisLimit rows, int z) const {
    const Cell extent = column.excerpt.extent;
    const Span ys = span_of(column.excerpt, 1, rows);
    Panel panel{style_.bold(column.heading), {{style_.faint("y\\x")}}};
    if (extent[2] > 1) panel.title += fmt::format(", z = {}", z);
    if (xs.size() < extent[0] || ys.size() < extent[1])
      panel.title += style_.faint(fmt::format(" (part of {}×{})", extent[0], extent[1]));
    for (int x = xs.begin; x < xs.end; ++x)
      panel.rows[0].push_back(style_.faint(std::to_string(x)) + " ");
    for (int y = ys.begin; y < ys.end; ++y) {
      auto& row = panel.rows.emplace_back(1, style_.faint(std::to_string(y)));
      for (int x = xs.begin; x < xs.end; ++x) row.push_back(cell_text(column, {x, y, z}));
    }
    return panel;
  }

  // As many as possible, with that many grids side by side. A grid that fits the terminal whole is
  // not cut, even if the next one must then go below it.
  Span columns_that_fit(const std::vector<ValueColumn>& columns, AxisLimit rows,
                        size_t side_by_side) const {
    const Excerpt& excerpt = columns[0].excerpt;
    for (int count = span_of(excerpt, 0, limits_.columns).size();; --count) {
      const Span xs = span_of(excerpt, 0, {count, count});
      const size_t room = panel_room(count == excerpt.extent[0] ? 1 : side_by_side);
      bool fits = true;
      for (const ValueColumn& column : columns) {
        for (const int z : slices_of(excerpt)) {
          Panel panel = grid(column, xs, rows, z);
          panel.title.clear();
          fits &= panel.width() <= room;
        }
      }
      if (fits || count <= 1) return xs;
    }
  }

  std::string with_output_grids(const std::vector<Panel>& inputs, const ValueColumn& expected,
                                const ValueColumn& actual) const {
    constexpr int kFewestColumns = 3;  // with less than this, one grid goes below the other
    Span xs = columns_that_fit({expected, actual}, limits_.rows, 2);
    if (xs.size() < kFewestColumns) xs = columns_that_fit({expected, actual}, limits_.rows, 1);
    std::string outputs;
    std::vector<Panel> all = inputs;
    for (const int z : slices_of(view_.expected)) {
      const std::vector pair{grid(expected, xs, limits_.rows, z),
                             grid(actual, xs, limits_.rows, z)};
      outputs += panels_text(pair);
      all.insert(all.end(), pair.begin(), pair.end());
    }
    // Unless all of them fit in one row, the two outputs get a row of their own.
    const std::string together = panels_text(all);
    return contains(together, "\n\n") ? panels_text(inputs) + outputs : together;
  }

  const CaseView& view_;
  const ViewLimits& limits_;
  const Style& style_;
  int digits_;
};

// Explains the marks that the tables use.
std::string legend_for(const std::string& tables) {
  std::vector<std::string> parts;
  if (contains(tables, "*")) parts.emplace_back(" A * marks a wrong value.");
  if (contains(tables, ".*"))
    parts.emplace_back(" A dot stands for a value that was never written.");
  if (contains(tables, "?"))
    parts.emplace_back(" A ? stands for a value that the run did not reach.");
  return join(parts, "");
}

}  // namespace

std::string mismatch_text(const Mismatch& mismatch, const Style& style) {
  const CaseView view = view_comparison(mismatch.comparison);
  const std::string tables = ViewWriter(view, kBriefLimits, style).text();
  return paragraph(
             fmt::format("This is the output of {}.{}",
                         case_words(mismatch.case_number, mismatch.case_name, mismatch.case_launch),
                         legend_for(tables)),
             2) +
         tables;
}

std::string case_view_text(const CaseView& view, const CaseResult& shown_case, const Style& style) {
  const std::string tables = ViewWriter(view, kFullLimits, style).text();
  std::string heading =
      fmt::format("These are the inputs and the output of {}.{}",
                  case_words(shown_case.number, shown_case.name, view.launch), legend_for(tables));
  const auto has_channels = [](const Excerpt& excerpt) { return excerpt.channels > 1; };
  if (has_channels(view.expected) ||
      std::any_of(view.inputs.begin(), view.inputs.end(), has_channels))
    heading += " Slashes separate the channels or fields of one element.";
  if (view.is_sample) heading += " The case is large, so only some of its blocks were run.";
  return paragraph(heading, 2) + tables;
}

}  // namespace warplab
