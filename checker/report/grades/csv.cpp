#include "report/grades/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "support/text.hpp"

namespace warplab {
namespace {

// Past the closing quote of the cell that starts here, or npos if it is not a quoted one.
size_t end_of_quoted(std::string_view text) {
  if (!starts_with(text, "\"")) return std::string::npos;
  for (size_t at = 1; (at = text.find('"', at)) != std::string::npos; at += 2) {
    if (text.substr(at, 2) != "\"\"") return at + 1;
  }
  return std::string::npos;
}

std::string cell_text(const std::string& cell, Quoting quoting) {
  if (quoting == Quoting::WhereNeeded && cell.find_first_of(",;\"\t\r\n") == std::string::npos)
    return cell;
  return "\"" + replace_all(cell, "\"", "\"\"") + "\"";
}

}  // namespace

std::vector<NumberedRow> parse_csv_rows(const std::string& text, char separator, size_t most_rows) {
  std::vector<NumberedRow> rows;
  Row row;
  size_t line = 1;
  size_t first_line = 1;
  const std::string ends{separator, '\n'};
  const std::string whole = text + "\n";
  for (std::string_view rest = whole; !rest.empty() && rows.size() < most_rows;) {
    const size_t start = rest.find_first_not_of(' ');
    const size_t quoted = end_of_quoted(rest.substr(start));
    size_t end = rest.find_first_of(ends, quoted == std::string::npos ? 0 : start + quoted);
    if (quoted != std::string::npos &&
        trim(rest.substr(start + quoted, end - start - quoted)).empty()) {
      row.push_back(replace_all(rest.substr(start + 1, quoted - 2), "\"\"", "\""));
    } else {
      end = rest.find_first_of(ends);
      row.emplace_back(rest.substr(0, end));
    }
    line += std::count(rest.begin(), rest.begin() + end + 1, '\n');
    if (rest[end] == '\n') {
      if (!trim(join(row, "")).empty()) rows.push_back({first_line, row});
      row.clear();
      first_line = line;
    }
    rest.remove_prefix(end + 1);
  }
  return rows;
}

Table parse_csv(const std::string& text, char separator) {
  Table table;
  for (NumberedRow& row : parse_csv_rows(text, separator, SIZE_MAX))
    table.push_back(std::move(row.cells));
  return table;
}

std::string as_plain_text(std::string cell) {
  const std::string_view start = trim(cell).substr(0, 1);
  if (trim(cell).size() > 1 && contains("=+-@", start) && !number_in(cell)) cell.insert(0, "'");
  return cell;
}

std::string csv_text_verbatim(const Table& table, Quoting quoting) {
  std::string text;
  for (Row row : table) {
    for (std::string& cell : row) cell = cell_text(cell, quoting);
    text += join(row, ",") + "\n";
  }
  return text;
}

std::string csv_text(const Table& table) {
  std::string text;
  for (Row row : table) {
    std::transform(row.begin(), row.end(), row.begin(), as_plain_text);
    text += csv_text_verbatim({row}, Quoting::WhereNeeded);
  }
  return text;
}

std::optional<double> number_in(const std::string& cell) {
  const std::string digits = replace_all(trim(cell), ",", ".");
  char* end = nullptr;
  const double value = std::strtod(digits.c_str(), &end);
  const bool plain =
      !digits.empty() && digits.find_first_not_of("+-.0123456789eE") == std::string::npos;
  return plain && *end == 0 && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::string points_text(double points) {
  return fmt::format("{:.10g}", std::round(points * 100) / 100);
}

}  // namespace warplab
