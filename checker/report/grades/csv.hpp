// Tables, as spreadsheets save them and as platforms want them back.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace warplab {

using Row = std::vector<std::string>;
using Table = std::vector<Row>;

struct NumberedRow {
  size_t line = 0;  // where it starts, from 1
  Row cells;
};

// Empty rows are left out. A quote that is never closed runs to the end of its line.
Table parse_csv(const std::string& text, char separator);
// The same, with line numbers, for at most that many rows.
std::vector<NumberedRow> parse_csv_rows(const std::string& text, char separator, size_t most_rows);

// Puts an apostrophe before a cell that a spreadsheet would take for a formula.
std::string as_plain_text(std::string cell);

// UTF-8 with commas, and every cell as plain text.
std::string csv_text(const Table& table);

// For a platform, which would take an apostrophe as a part of the cell.
enum class Quoting : uint8_t { WhereNeeded, Always };
std::string csv_text_verbatim(const Table& table, Quoting quoting);

// With a point or a comma for the decimals.
std::optional<double> number_in(const std::string& cell);

// With at most two decimals, and no zeros after them.
std::string points_text(double points);

}  // namespace warplab
