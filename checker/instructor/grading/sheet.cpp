#include "instructor/grading/sheet.hpp"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr uint64_t kLargestFileBytes = 16 << 20;
constexpr size_t kMostColumns = 2000;
constexpr size_t kMostRows = 100'000;
constexpr size_t kMostCells = 4'000'000;
constexpr size_t kMostTitleRows = 20;
constexpr size_t kSampledRows = 60;

size_t filled_width(const Row& row) {
  const auto last = std::find_if(row.rbegin(), row.rend(),
                                 [](const std::string& cell) { return !trim(cell).empty(); });
  return row.rend() - last;
}

bool is_comment(const Row& row) { return starts_with(row[0], "# "); }

Sheet sheet_from(std::vector<NumberedRow> rows, size_t header, const std::string& name) {
  Sheet sheet{name};
  size_t width = 0;
  for (size_t i = header; i < rows.size(); ++i) {
    if (i > header && is_comment(rows[i].cells)) continue;
    width = std::max(width, filled_width(rows[i].cells));
    sheet.lines.push_back(rows[i].line);
    sheet.rows.push_back(std::move(rows[i].cells));
  }
  if (width > kMostColumns || sheet.rows.size() > kMostRows ||
      width * sheet.rows.size() > kMostCells)
    throw Error("{} is too large. The limits are {} rows, {} columns and {} cells", name, kMostRows,
                kMostColumns, kMostCells);
  for (Row& row : sheet.rows) row.resize(width);
  return sheet;
}

void require_rows_to_fit(const std::vector<NumberedRow>& rows, size_t header, char separator,
                         const std::string& name) {
  const size_t width = rows[header].cells.size();
  for (size_t i = header + 1; i < rows.size(); ++i) {
    if (filled_width(rows[i].cells) <= width || is_comment(rows[i].cells)) continue;
    throw Error(
        "{}:{}: this row has {} cells, and the header has only {}. If a name, a note or a number "
        "contains {}, put it in double quotes",
        name, rows[i].line, rows[i].cells.size(), width,
        separator == '\t' ? "a tab" : fmt::format("\"{}\"", separator));
  }
}

}  // namespace

std::string read_instructor_file(const fs::path& path) {
  std::error_code not_a_plain_file;
  if (fs::file_size(path, not_a_plain_file) > kLargestFileBytes && !not_a_plain_file)
    throw Error("{} is larger than the limit of {} MB", path.string(), kLargestFileBytes >> 20U);
  const std::string bytes = read_file(path);
  if (starts_with(bytes, "PK\x03\x04") || starts_with(bytes, "\xD0\xCF\x11\xE0"))
    throw Error("{} is not a text file. If it is a spreadsheet, save it as CSV", path.string());
  return decode_text(bytes);
}

std::optional<size_t> Sheet::column_named(std::initializer_list<const char*> names) const {
  for (const char* wanted : names) {
    for (size_t i = 0; i < header().size(); ++i) {
      if (replace_all(words_of(header()[i]), " ", "") == wanted) return i;
    }
  }
  return std::nullopt;
}

std::string Sheet::place_of(size_t row) const { return fmt::format("{}:{}", name, lines.at(row)); }

std::optional<Sheet> read_sheet(const std::string& text, const std::string& name,
                                const std::function<bool(const Sheet&)>& is_header) {
  size_t most_headings = 0;
  size_t header = 0;
  char separator = ',';
  for (const char candidate : {',', ';', '\t', '|'}) {
    const std::vector<NumberedRow> sample = parse_csv_rows(text, candidate, kSampledRows);
    for (size_t row = 0; row < std::min(sample.size(), kMostTitleRows); ++row) {
      const Row& cells = sample[row].cells;
      const auto headings = static_cast<size_t>(std::count_if(
          cells.begin(), cells.end(), [](const std::string& cell) { return !trim(cell).empty(); }));
      // A student's row may have a cell such as "Student", but it has a number too.
      const bool is_data = most_headings > 0 && std::any_of(cells.begin(), cells.end(), number_in);
      if (headings <= most_headings || is_data || !is_header(sheet_from(sample, row, name)))
        continue;
      most_headings = headings;
      header = row;
      separator = candidate;
    }
  }
  if (most_headings == 0) return std::nullopt;
  std::vector<NumberedRow> rows = parse_csv_rows(text, separator, 2 * kMostRows);
  require_rows_to_fit(rows, header, separator, name);
  return sheet_from(std::move(rows), header, name);
}

std::string trimmed_cell(const std::string& cell) {
  return std::string(trim(replace_all(cell, "\xC2\xA0", " ")));
}

std::string words_of(const std::string& text) {
  std::string words = " ";
  for (const char c : lower_case(trimmed_cell(text))) {
    const auto byte = static_cast<unsigned char>(c);
    const bool in_word = std::isalnum(byte) != 0 || byte >= 0x80;
    if (in_word || words.back() != ' ') words += in_word ? c : ' ';
  }
  return words.back() == ' ' ? words : words + " ";
}

std::string key_of(const std::string& id) {
  std::string key = lower_case(id);
  // '007 and ="007" are how people stop a spreadsheet from dropping the zeros.
  if (starts_with(key, "'")) key.erase(0, 1);
  if (starts_with(key, "=\"") && ends_with(key, "\"")) key = key.substr(2, key.size() - 3);
  if (!number_in(key) || contains(key, "e")) return key;
  for (const char* decimals : {".0", ",0", ".00", ",00"}) {
    if (ends_with(key, decimals)) key.resize(key.find_last_of(".,"));
  }
  return key.substr(std::min(key.find_first_not_of('0'), key.empty() ? 0 : key.size() - 1));
}

}  // namespace warplab
