#include "instructor/grading/adjustments.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "instructor/grading/lateness.hpp"
#include "instructor/grading/sheet.hpp"
#include "instructor/grading/upload.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr std::array kAdjustmentColumns{"score", "add", "late", "same_as", "note"};
constexpr const char* kColumnList = "score, add, late, same_as and note";

struct TypedCell {
  std::string text;
  std::string place;
};

// By column.
using TypedCells = std::map<std::string, TypedCell>;

std::optional<size_t> adjustment_id_column(const Sheet& sheet) {
  return sheet.column_named({"id", "identifier", "username", "userid", "studentid"});
}

std::string letters_of(const std::string& text) { return replace_all(words_of(text), " ", ""); }

bool is_one_of(const std::string& text, std::initializer_list<const char*> words) {
  return std::count(words.begin(), words.end(), letters_of(text)) > 0;
}

// A column that is ignored by mistake would cost a student their extension or their points.
bool may_be_meant_as(const std::string& heading, const std::string& column) {
  const std::string& shorter = heading.size() < column.size() ? heading : column;
  const std::string& longer = heading.size() < column.size() ? column : heading;
  if (longer.size() == shorter.size())
    return std::is_permutation(shorter.begin(), shorter.end(), longer.begin());
  if (contains(heading, column)) return !contains(heading, "address");
  for (size_t i = 0; i < longer.size(); ++i) {
    if (std::string(longer).erase(i, 1) == shorter) return true;
  }
  return false;
}

// The name of each of the sheet's columns among ours, or "" for one that is ignored.
Row adjustment_columns(const Sheet& sheet, Notices& notices) {
  Row columns;
  for (const std::string& heading : sheet.header()) {
    const std::string letters = letters_of(heading);
    std::string known;
    bool is_doubtful = is_one_of(heading, {"grade", "points", "mark", "bonus", "extension", "due",
                                           "partner", "excused", "penalty"});
    for (const std::string column : kAdjustmentColumns) {
      if (letters == letters_of(column) || letters == letters_of(column) + "s") known = column;
      is_doubtful |= may_be_meant_as(letters, letters_of(column));
    }
    if (known.empty() && is_doubtful)
      throw Error("{}: there is no column \"{}\". Besides id, the columns are {}",
                  sheet.place_of(0), trimmed_cell(heading), kColumnList);
    if (!known.empty() && std::count(columns.begin(), columns.end(), known) > 0)
      throw Error("{}: there are two columns \"{}\"", sheet.place_of(0), known);
    const bool is_label =
        adjustment_id_column(sheet) == columns.size() || letters.empty() ||
        is_one_of(heading, {"name", "student", "fullname", "firstname", "lastname", "email"});
    if (known.empty() && !is_label)
      add_notice(notices, Notice::Kind::IgnoredColumns, trimmed_cell(heading));
    columns.push_back(known);
  }
  if (join(columns, "").empty())
    throw Error("{}: the header has none of the columns {}", sheet.place_of(0), kColumnList);
  return columns;
}

TypedCells cells_of_row(const Sheet& sheet, size_t row, const Row& columns) {
  TypedCells cells;
  for (size_t i = 0; i < columns.size(); ++i) {
    const std::string text = trimmed_cell(sheet.rows[row][i]);
    if (!columns[i].empty() && !text.empty() && text != "-")
      cells[columns[i]] = {text, sheet.place_of(row)};
  }
  return cells;
}

// Points, or a percentage of out_of.
double points_in(const TypedCell& cell, const std::string& column, double least, double out_of) {
  std::string text = replace_all(replace_all(cell.text, "\u2212", "-"), " ", "");
  if (starts_with(text, "'")) text.erase(0, 1);
  const bool is_share = ends_with(text, "%");
  std::optional<double> points = number_in(text.substr(0, text.size() - (is_share ? 1 : 0)));
  if (points && is_share) *points *= out_of / 100;
  if (!points || *points < least || *points > out_of)
    throw Error("{}: {} is \"{}\", and must be a number from {} to {}, or a percentage", cell.place,
                column, cell.text, points_text(least), points_text(out_of));
  return *points;
}

void read_lateness(const TypedCell& cell, Adjustment& adjustment) {
  std::string text = lower_case(cell.text);
  for (const char* unit : {"late", "days", "day"}) {
    if (ends_with(text, unit) && text != unit)
      text = trimmed_cell(text.substr(0, text.rfind(unit)));
  }
  const std::optional<double> days = number_in(text);
  constexpr double kMostDays = 366;
  if (days == 0.0 || is_one_of(cell.text, {"no", "n", "false", "ontime", "notlate", "waived",
                                           "extension", "extended", "excused"})) {
    adjustment.late = {Lateness::Kind::OnTime};
  } else if (is_one_of(cell.text, {"yes", "y", "true", "late"})) {
    adjustment.late = {Lateness::Kind::Late};
  } else if (days && *days > 0 && *days <= kMostDays) {
    adjustment.late = {Lateness::Kind::Late, static_cast<int>(std::ceil(*days))};
  } else if (moment_in(cell.text)) {
    adjustment.due = cell.text;
  } else {
    throw Error(
        "{}: late is \"{}\". It must be no, yes, the number of days late, or the student's own due "
        "date with the year first, such as 2026-03-05 or 2026-03-05 17:00",
        cell.place, cell.text);
  }
}

void apply_cells(const TypedCells& cells, double out_of, const FindId& find_id,
                 StudentAdjustment& student) {
  Adjustment& adjustment = student.adjustment;
  for (const auto& [column, cell] : cells) {
    if (lower_case(cell.text) == "clear") continue;
    if (column == "score" && means_excused(cell.text)) {
      adjustment.excused = true;
    } else if (column == "score") {
      adjustment.score = points_in(cell, column, 0, out_of);
    } else if (column == "add") {
      adjustment.add = points_in(cell, column, -out_of, out_of);
    } else if (column == "late") {
      read_lateness(cell, adjustment);
    } else if (column == "same_as") {
      student.same_as = find_id(cell.text);
    } else {
      adjustment.note = cell.text;
    }
  }
  if (key_of(student.same_as) == key_of(student.id)) student.same_as.clear();
}

// A student may have several rows in one file, if they do not disagree.
void add_row(const TypedCells& row, const std::string& id, TypedCells& cells) {
  for (const auto& [column, cell] : row) {
    const auto [earlier, is_new] = cells.emplace(column, cell);
    if (is_new || (earlier->second.text == cell.text && column != "add")) continue;
    if (column != "note")
      throw Error("{}: {} already has a value for {} at {}. Keep one of the two", cell.place, id,
                  column, earlier->second.place);
    earlier->second.text += " " + cell.text;
  }
}

}  // namespace

std::map<std::string, StudentAdjustment> read_adjustments(const std::vector<SavedFile>& files,
                                                          double out_of, const FindId& find_id,
                                                          Notices& notices) {
  std::map<std::string, StudentAdjustment> students;
  std::map<std::string, TypedCells> all_cells;
  for (const SavedFile& file : files) {
    const std::string name = display_path(file.path);
    const std::optional<Sheet> sheet = read_sheet(file.text, name, [](const Sheet& start) {
      return adjustment_id_column(start).has_value();
    });
    if (!sheet)
      throw Error("{}:1: it needs a header with the column id, and any of {}", name, kColumnList);
    const size_t id_column = adjustment_id_column(*sheet).value_or(0);
    const Row columns = adjustment_columns(*sheet, notices);
    std::map<std::string, TypedCells> own_cells;
    for (size_t row = 1; row < sheet->rows.size(); ++row) {
      const TypedCells cells = cells_of_row(*sheet, row, columns);
      if (cells.empty() || sheet->rows[row] == sheet->header()) continue;
      const std::string typed = trimmed_cell(sheet->rows[row][id_column]);
      if (typed.empty()) throw Error("{}: this row has no id", sheet->place_of(row));
      const std::string id = find_id(typed);
      students[key_of(id)] = {{}, id, "", file.path, sheet->place_of(row)};
      add_row(cells, id, own_cells[key_of(id)]);
    }
    for (auto& [key, cells] : own_cells) {
      cells.merge(all_cells[key]);
      all_cells[key] = std::move(cells);
    }
  }
  for (auto student = students.begin(); student != students.end();) {
    apply_cells(all_cells[student->first], out_of, find_id, student->second);
    const bool is_cleared =
        student->second.adjustment.is_empty() && student->second.same_as.empty();
    student = is_cleared ? students.erase(student) : std::next(student);
  }
  return students;
}

}  // namespace warplab
