#include "instructor/grading/upload.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <regex>
#include <string>
#include <utility>
#include <vector>

#include "instructor/grading/grade_column.hpp"
#include "report/grades/class_text.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

using Action = UploadCell::Action;
// Each is a heading, and the roster's column to copy, if it has one.
using UploadColumns = std::vector<std::pair<std::string, std::optional<size_t>>>;

// Blackboard puts the state of an attempt in the cell, with any earlier grade in brackets.
std::string grade_in(const std::string& cell, Platform platform) {
  if (cell == "-" || cell == "--") return "";
  const std::string state = words_of(cell.substr(0, cell.find('(')));
  if (platform != Platform::Blackboard ||
      (state != " needs grading " && state != " needs marking " && state != " in progress "))
    return cell;
  const size_t start = cell.find('(') + 1;
  return start == 0 ? "" : cell.substr(start, cell.rfind(')') - start);
}

bool is_same_number(const std::string& a, const std::string& b) {
  const std::optional<double> first = number_in(a);
  const std::optional<double> second = number_in(b);
  return first && second && std::abs(*first - *second) < 1e-9;
}

// Canvas's importer needs these headings in this order, and in English.
UploadColumns canvas_columns(const Sheet& sheet, const RosterLayout& layout) {
  UploadColumns columns{{"Student", std::nullopt}};
  if (layout.names.size() == 1) columns[0].second = layout.names[0];
  if (layout.names.size() == 2)
    columns = {{"LastName", layout.names[1]}, {"FirstName", layout.names[0]}};
  columns.emplace_back("ID", layout.id);
  for (const char* heading : {"SIS User ID", "SIS Login ID", "Integration ID", "Root Account"}) {
    if (const auto column = sheet.column_named({replace_all(words_of(heading), " ", "").c_str()}))
      columns.emplace_back(heading, column);
  }
  columns.emplace_back("Section", sheet.column_named({"section"}));
  return columns;
}

// Moodle needs "Last modified (grade)". Under a translated heading, it is known by its dates.
std::vector<size_t> moodle_date_columns(const Roster& roster) {
  const Sheet& sheet = roster.sheet();
  if (const auto column = sheet.column_named({"lastmodifiedgrade"})) return {*column};
  if (sheet.column_named({"grade"})) return {};
  static const std::regex kDate(R"(\d{4}\D.*\d[:.h]\d\d)");
  constexpr size_t kLongestDate = 80;
  std::vector<size_t> columns;
  for (size_t i = roster.layout().grade + 2; i < sheet.header().size(); ++i) {
    const auto has_date = [&](const Row& row) {
      return roster.id_in(row).empty() || trim(row[i]) == "-" ||
             (row[i].size() < kLongestDate && std::regex_search(row[i], kDate));
    };
    if (std::all_of(sheet.rows.begin(), sheet.rows.end(), has_date)) columns.push_back(i);
  }
  return columns;
}

}  // namespace

bool means_excused(const std::string& cell) {
  const std::string word = words_of(cell);
  return word == " ex " || word == " excused " || word == " exempt " || word == " exempted ";
}

Upload::Upload(const Roster& roster, const Plan& plan, const WrittenCells& earlier)
    : roster_(roster),
      roster_hash_(content_hash(plan.roster)),
      out_of_(plan.scoring.out_of),
      points_(roster.points().value_or(out_of_)),
      overwrite_(plan.overwrite) {
  const Platform platform = roster.platform();
  if (platform == Platform::Moodle ||
      is_same_column(earlier.heading, roster.grade_heading(), platform)) {
    for (WrittenCell cell : earlier.cells) {
      cell.owns_exported_cell &= earlier.roster_hash == roster_hash_;
      written_[cell.student] = cell;
    }
  }
  if (platform == Platform::Plain) return;
  if (plan.roster_is_remembered) add_notice(notices_, Notice::Kind::OldRoster);
  if (roster.has_new_column()) {
    add_notice(notices_, platform == Platform::Blackboard ? Notice::Kind::TextColumnAdded
                                                          : Notice::Kind::ColumnAdded);
  } else if (!roster.points()) {
    add_notice(notices_, Notice::Kind::NoPointsPossible);
  }
  if (platform == Platform::Moodle && moodle_date_columns(roster).empty())
    add_notice(notices_, Notice::Kind::NoModifiedColumn);
}

// "" if there is nothing to write.
std::string Upload::cell_for(const RosterEntry& student, std::optional<double> score,
                             bool excused) {
  const Platform platform = roster_.platform();
  const std::string who = who_words(student.id, student.name);
  if (excused) {
    if (platform == Platform::Canvas || platform == Platform::Plain) return "EX";
    if (!means_excused(student.cell)) add_notice(notices_, Notice::Kind::ExcuseByHand, who);
    return "";
  }
  if (!score) return "";
  if (platform == Platform::Moodle && *score > out_of_) {
    add_notice(notices_, Notice::Kind::AboveMaximum, who);
    score = out_of_;
  }
  return points_text(*score / out_of_ * points_);
}

Action Upload::action_for(const RosterEntry& student, const std::string& ours) const {
  const std::string grade = grade_in(student.cell, roster_.platform());
  if (means_excused(grade)) return Action::Excused;
  if (grade.empty()) return Action::Enter;
  if (is_same_number(student.cell, ours)) return Action::Same;
  const auto last = written_.find(key_of(student.id));
  const bool is_ours = last != written_.end() && (last->second.owns_exported_cell ||
                                                  is_same_number(grade, last->second.value));
  if (is_ours || is_same_number(grade, ours)) return Action::Update;
  return overwrite_ ? Action::Overwrite : Action::Keep;
}

Standing Upload::enter(const RosterEntry& student, std::optional<double> score, bool excused) {
  const std::string ours = cell_for(student, score, excused);
  const Action action = action_for(student, ours);
  const UploadCell cell{student.id, student.name, action, student.cell, ours};
  if (!ours.empty() || action == Action::Excused) cells_.push_back(cell);

  Standing standing{student.email, excused || action == Action::Excused};
  const std::string key = key_of(student.id);
  if (!ours.empty() && (cell.changes() || action == Action::Same)) {
    if (cell.changes()) new_values_[key] = ours;
    WrittenCell& last = written_[key];
    // A rerun with the same export must still know the grade in it for ours.
    const bool owns_exported_cell = last.owns_exported_cell || action != Action::Overwrite;
    last = {key, ours, owns_exported_cell};
  } else if (action != Action::Enter && action != Action::Excused) {
    standing.kept_cell = grade_in(student.cell, roster_.platform());
    if (const std::optional<double> points = number_in(standing.kept_cell))
      standing.kept_score = std::round(*points / points_ * out_of_ * 1e4) / 1e4;
  }
  return standing;
}

WrittenCells Upload::written() const {
  WrittenCells written{roster_.grade_heading(), roster_hash_};
  for (const auto& [key, cell] : written_) written.cells.push_back(cell);
  return written;
}

UploadColumns Upload::columns() const {
  const Sheet& sheet = roster_.sheet();
  const RosterLayout& layout = roster_.layout();
  UploadColumns columns;
  std::vector<size_t> kept{layout.grade};
  if (layout.platform == Platform::Canvas) {
    columns = canvas_columns(sheet, layout);
  } else if (layout.platform == Platform::Plain) {
    // No platform reads the instructor's own sheet, so it stays whole.
    for (size_t i = 0; i < sheet.header().size(); ++i) kept.push_back(i);
  } else {
    kept.push_back(layout.id);
    kept.insert(kept.end(), layout.names.begin(), layout.names.end());
  }
  if (layout.platform == Platform::Moodle) {
    for (const size_t column : moodle_date_columns(roster_)) kept.push_back(column);
    if (roster_.points())
      kept.push_back(sheet.column_named({"maximumgrade"}).value_or(layout.grade + 1));
  }
  std::sort(kept.begin(), kept.end());
  kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
  for (const size_t column : kept)
    columns.emplace_back(trimmed_cell(sheet.header()[column]), column);
  return columns;
}

std::string Upload::text() const {
  const RosterLayout& layout = roster_.layout();
  const UploadColumns uploaded = columns();
  Table table(1);
  for (const auto& column : uploaded) table[0].push_back(column.first);
  if (layout.platform == Platform::Canvas && (layout.points_row || roster_.has_new_column())) {
    Row& points = table.emplace_back(uploaded.size());
    if (layout.points_row)
      points.back() = trimmed_cell(roster_.sheet().rows[*layout.points_row][layout.grade]);
    if (points.back().empty()) points.back() = points_text(points_);
    points.front() = "Points Possible";
  }
  for (const Row& row : roster_.sheet().rows) {
    const std::string id = roster_.id_in(row);
    if (id.empty()) continue;
    Row& cells = table.emplace_back();
    for (const auto& [heading, column] : uploaded) {
      std::string cell = column ? trimmed_cell(row[*column]) : "";
      if (column == layout.grade) {
        // An apostrophe before a kept grade would be a change to it.
        const auto ours = new_values_.find(key_of(id));
        cells.push_back(ours == new_values_.end() ? cell : ours->second);
      } else if (column == layout.id && layout.platform == Platform::Canvas &&
                 number_in(key_of(id))) {
        cells.push_back(key_of(id));
      } else {
        cells.push_back(as_plain_text(std::move(cell)));
      }
    }
  }
  // Blackboard's manual asks for quotes around every cell of a file with commas.
  return csv_text_verbatim(
      table, layout.platform == Platform::Blackboard ? Quoting::Always : Quoting::WhereNeeded);
}

}  // namespace warplab
