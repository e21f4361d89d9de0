// Tables and bars for the terminal, which fit its width.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "report/text/style.hpp"

namespace warplab {

struct TableColumn {
  // Names and figures are shown whole, where possible. Text is cut to the room that is left.
  enum class Kind : uint8_t { Name, Figure, Text };

  std::string heading;
  Kind kind = Kind::Figure;
};

using TableRow = std::vector<std::string>;  // one cell per column, with no colour codes

// If the columns do not fit side by side, the rest follow in another table that repeats the first
// column. A table whose headings are all empty has no row of headings.
std::string fitted_table(const std::vector<TableColumn>& columns, const std::vector<TableRow>& rows,
                         size_t indent, const Style& style);

// A table whose first and last columns are names, with figures between them.
std::string figures_table(const TableRow& headings, const std::vector<TableRow>& rows,
                          const Style& style);

// A bar of blocks, which is `longest` columns long when `share` is 1.
std::string bar_text(double share, size_t longest);

}  // namespace warplab
