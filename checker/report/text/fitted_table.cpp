#include "report/text/fitted_table.hpp"

#include <algorithm>
#include <cmath>

namespace warplab {
namespace {

constexpr size_t kColumnGap = 2;
constexpr size_t kNarrowestText = 12;

struct PlacedColumn {
  size_t index;
  size_t width;
  TableColumn::Kind kind;
};

std::string table_line(const TableRow& row, const std::vector<PlacedColumn>& part, size_t indent) {
  std::string line(indent, ' ');
  for (const PlacedColumn& column : part) {
    const std::string cell = shortened(printable(row.at(column.index)), column.width);
    const std::string padding(column.width - std::min(column.width, columns_of(cell)), ' ');
    line += column.kind == TableColumn::Kind::Figure ? padding + cell : cell + padding;
    line.append(kColumnGap, ' ');
  }
  return line.substr(0, line.find_last_not_of(' ') + 1);
}

}  // namespace

std::string fitted_table(const std::vector<TableColumn>& columns, const std::vector<TableRow>& rows,
                         size_t indent, const Style& style) {
  TableRow headings;
  std::vector<size_t> widths;
  for (size_t i = 0; i < columns.size(); ++i) {
    headings.push_back(columns[i].heading);
    widths.push_back(columns_of(headings[i]));
    for (const TableRow& row : rows) widths[i] = std::max(widths[i], columns_of(row.at(i)));
  }
  const bool has_headings = std::any_of(headings.begin(), headings.end(),
                                        [](const std::string& text) { return !text.empty(); });
  const size_t room = text_width() - indent;
  const PlacedColumn first{0, std::min(widths.at(0), room / 2), columns[0].kind};

  std::string text;
  size_t next = 1;
  do {
    std::vector<PlacedColumn> part{first};
    size_t used = first.width;
    for (; next < columns.size(); ++next) {
      const size_t left = room - std::min(room, used + kColumnGap);
      const bool may_be_cut = columns[next].kind == TableColumn::Kind::Text;
      const size_t needed = may_be_cut ? std::min(widths[next], kNarrowestText) : widths[next];
      if (needed > left && part.size() > 1) break;
      part.push_back({next, std::min(widths[next], left), columns[next].kind});
      used += kColumnGap + part.back().width;
    }
    if (!text.empty()) text += "\n";
    if (has_headings) text += style.faint(table_line(headings, part, indent)) + "\n";
    for (const TableRow& row : rows) text += table_line(row, part, indent) + "\n";
  } while (next < columns.size());
  return text;
}

std::string figures_table(const TableRow& headings, const std::vector<TableRow>& rows,
                          const Style& style) {
  std::vector<TableColumn> columns;
  for (const std::string& heading : headings) columns.push_back({heading});
  columns.front().kind = columns.back().kind = TableColumn::Kind::Name;
  return fitted_table(columns, rows, 4, style);
}

std::string bar_text(double share, size_t longest) {
  const auto length = std::max(1L, std::lround(share * static_cast<double>(longest)));
  std::string bar;
  for (long i = 0; i < length; ++i) bar += "█";
  return bar;
}

}  // namespace warplab
