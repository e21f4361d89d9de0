// Tables, as spreadsheets save them and as platforms want them back.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace warplab {

using Row = std::vector<std::string>;
using Table = std::vector<Row>;

// Empty rows are left out. A quote that is never closed runs to the end of its line.
Table parse_csv(const std::string& text, char separator);

// UTF-8 with commas. A cell that a spreadsheet would take for a formula gets an apostrophe.
std::string csv_text(const Table& table);

// With a point or a comma for the decimals.
std::optional<double> number_in(const std::string& cell);

// With at most two decimals, and no zeros after them.
std::string points_text(double points);

}  // namespace warplab
