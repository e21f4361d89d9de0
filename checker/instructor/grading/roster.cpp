#include "instructor/grading/roster.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "instructor/grading/grade_column.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr const char* kDigits = "0123456789";

std::vector<size_t> name_columns(const Sheet& sheet) {
  if (const auto whole = sheet.column_named({"fullname", "name", "studentname", "student"}))
    return {*whole};
  const std::optional<size_t> first = sheet.column_named({"firstname"});
  const std::optional<size_t> last = sheet.column_named({"lastname", "surname"});
  return first && last ? std::vector{*first, *last} : std::vector<size_t>();
}

bool has_assignments(const Sheet& sheet, Platform platform) {
  return std::any_of(sheet.header().begin(), sheet.header().end(), [&](const std::string& heading) {
    return assignment_in(heading, platform).has_value();
  });
}

// Canvas translates all of its headings but "ID".
std::optional<RosterLayout> canvas_layout(const Sheet& sheet) {
  const std::optional<size_t> id = sheet.column_named({"id"});
  const bool has_its_headings =
      sheet.column_named({"student", "lastname"}) && sheet.column_named({"section", "sisuserid"});
  if (!id || (!has_its_headings && !has_assignments(sheet, Platform::Canvas))) return std::nullopt;
  RosterLayout layout{Platform::Canvas, *id, name_columns(sheet)};
  if (layout.names.empty() && *id > 0) layout.names = {*id - 1};
  return layout;
}

// In any language, Blackboard starts with the last name, the first name and the user name.
std::optional<RosterLayout> blackboard_layout(const Sheet& sheet) {
  const std::optional<size_t> id = sheet.column_named({"username"});
  if (id && sheet.column_named({"firstname"}) && sheet.column_named({"lastname", "surname"}))
    return RosterLayout{Platform::Blackboard, *id, name_columns(sheet)};
  const Row& header = sheet.header();
  const auto is_its_column = [](const std::string& heading) { return contains(heading, "] |"); };
  if (std::none_of(header.begin(), header.end(), is_its_column)) return std::nullopt;
  if (id) return RosterLayout{Platform::Blackboard, *id, name_columns(sheet)};
  if (std::find_if(header.begin(), header.end(), is_its_column) - header.begin() < 3)
    return std::nullopt;
  return RosterLayout{Platform::Blackboard, 2, {1, 0}};
}

// Its headings are translated, so it is known by its cells: "Participant N" in one column, and
// further right the grade, followed by a maximum that is the same in every row.
std::optional<RosterLayout> moodle_layout(const Sheet& sheet) {
  const size_t width = sheet.header().size();
  const std::optional<size_t> identifier = sheet.column_named({"identifier"});
  const size_t id = identifier.value_or(0);
  std::vector<const Row*> people;
  for (const Row& row : sheet.rows) {
    if (!participant_in(row[id]).empty()) people.push_back(&row);
  }
  constexpr size_t kShortestWord = 4;  // so that ids such as "s123" are not taken for these
  if (people.empty() || 2 * people.size() + 1 < sheet.rows.size() || people[0] == &sheet.header() ||
      trim(sheet.header()[id]).empty() || (*people[0])[id].find_first_of(kDigits) < kShortestWord)
    return std::nullopt;
  size_t grade = identifier ? sheet.column_named({"grade"}).value_or(width) : width;
  for (size_t i = width - 1; i >= id + 3 && grade == width; --i) {
    const std::optional<double> maximum = number_in((*people[0])[i]);
    const auto has_it = [&](const Row* row) { return number_in((*row)[i]) == maximum; };
    const bool has_later_columns = i + 1 < width || i >= id + 4;
    if (maximum && has_later_columns && std::all_of(people.begin(), people.end(), has_it))
      grade = i - 1;
  }
  if (grade == width) return std::nullopt;
  RosterLayout layout{Platform::Moodle, id, name_columns(sheet), grade};
  // With anonymous submissions, the status comes straight after the identifier.
  if (layout.names.empty() && !identifier && id + 2 < grade) layout.names = {id + 1};
  return layout;
}

std::optional<RosterLayout> layout_of(const Sheet& sheet) {
  for (const auto recognize : {canvas_layout, blackboard_layout, moodle_layout}) {
    if (std::optional<RosterLayout> layout = recognize(sheet)) return layout;
  }
  const std::optional<size_t> id = sheet.column_named(
      {"id", "username", "user", "login", "userid", "studentid", "student", "name"});
  if (!id) return std::nullopt;
  return RosterLayout{Platform::Plain, *id, name_columns(sheet)};
}

// Canvas has it between the header and the students, below a row that may say "Manual Posting".
std::optional<size_t> find_points_row(const Sheet& sheet, size_t id) {
  std::optional<size_t> found;
  for (size_t row = 1; row < sheet.rows.size(); ++row) {
    if (words_of(sheet.rows[row][0]) == " points possible ") return row;
  }
  for (size_t row = 1; row < sheet.rows.size() && trim(sheet.rows[row][id]).empty(); ++row) {
    const Row& cells = sheet.rows[row];
    if (std::any_of(cells.begin(), cells.end(), number_in)) found = row;
  }
  return found;
}

}  // namespace

std::string participant_in(const std::string& cell) {
  const std::string text = trimmed_cell(cell);
  const size_t start = text.find_first_of(kDigits);
  if (start == 0 || start == std::string::npos) return "";
  return text.find_first_not_of(kDigits, start) == std::string::npos ? text.substr(start) : "";
}

Roster::Roster(const std::string& text, const std::string& name, const std::string& column,
               const std::string& lab) {
  std::optional<Sheet> sheet =
      read_sheet(text, name, [](const Sheet& start) { return layout_of(start).has_value(); });
  std::optional<RosterLayout> layout = sheet ? layout_of(*sheet) : std::nullopt;
  if (!sheet || !layout) {
    throw Error(
        "{} has no column of student ids. Give Canvas's gradebook, Moodle's grading worksheet, "
        "Blackboard's download, or a CSV file with a column \"id\"",
        name);
  }
  sheet_ = std::move(*sheet);
  layout_ = std::move(*layout);
  email_ = sheet_.column_named({"emailaddress", "email", "emailadresse"});
  if (platform() == Platform::Moodle) {
    group_ = sheet_.column_named({"group"});
    status_ = sheet_.column_named({"status"});
    submitted_at_ = sheet_.column_named({"lastmodifiedsubmission"});
  } else {
    choose_column(column, lab);
  }
  read_entries();
  read_points();
}

void Roster::choose_column(const std::string& column, const std::string& lab) {
  if (platform() == Platform::Canvas) layout_.points_row = find_points_row(sheet_, layout_.id);
  const std::optional<size_t> found =
      find_grade_column(sheet_, platform(), layout_.id, column, lab);
  layout_.grade = found.value_or(sheet_.header().size());
  if (found) return;
  has_new_column_ = true;
  for (Row& row : sheet_.rows) row.emplace_back();
  sheet_.rows[0].back() = !column.empty() ? column : platform() == Platform::Plain ? "score" : lab;
}

std::string Roster::id_in(const Row& row) const {
  const std::string& cell = row[layout_.id];
  if (cell == sheet_.header()[layout_.id]) return "";
  return platform() == Platform::Moodle ? participant_in(cell) : trimmed_cell(cell);
}

RosterEntry Roster::entry_in(const Row& row) const {
  const auto cell_in = [&](std::optional<size_t> column) {
    return column ? trimmed_cell(row[*column]) : "";
  };
  Row name;
  for (const size_t column : layout_.names) name.push_back(cell_in(column));
  RosterEntry entry{id_in(row), join(name, " "), cell_in(email_), cell_in(layout_.grade)};
  if (platform() != Platform::Moodle) return entry;

  // The columns are the name, other facts about the student, the status, the group and the grade.
  const size_t first = std::max(layout_.id, layout_.names.empty() ? 0 : layout_.names[0]) + 1;
  const size_t last = layout_.grade - 1;
  entry.group = cell_in(group_ ? group_ : last >= first ? std::optional(last) : std::nullopt);
  entry.submitted_at = cell_in(submitted_at_);
  const bool is_translated = !sheet_.column_named({"identifier"});
  if (status_ || (is_translated && first <= last)) entry.status = cell_in(status_);
  for (size_t column = first; is_translated && column <= last; ++column) {
    if (entry.email.empty() && contains(row[column], "@")) entry.email = cell_in(column);
    if (entry.status == "" && contains(row[column], " - ")) entry.status = cell_in(column);
  }
  return entry;
}

void Roster::read_entries() {
  const auto numeric_ids = std::count_if(sheet_.rows.begin(), sheet_.rows.end(),
                                         [&](const Row& row) { return number_in(id_in(row)); });
  std::vector<size_t> rows;
  for (size_t row = 1; row < sheet_.rows.size(); ++row) {
    const std::string id = id_in(sheet_.rows[row]);
    if (id.empty()) continue;
    if (number_in(id) && contains(lower_case(id), "e+"))
      throw Error("{}: a spreadsheet has rounded an id to {}. Export the sheet again",
                  sheet_.place_of(row), id);
    if (platform() == Platform::Canvas && numeric_ids > 0 && !number_in(key_of(id)))
      throw Error(
          "{}: the ID \"{}\" is not a number. If the name before it contains a comma, put the name "
          "in double quotes",
          sheet_.place_of(row), id);
    RosterEntry entry = entry_in(sheet_.rows[row]);
    const auto [known, is_new] = by_key_.emplace(key_of(id), entries_.size());
    if (is_new) {
      entries_.push_back(std::move(entry));
      rows.push_back(row);
    } else if (const RosterEntry& first = entries_[known->second];
               first.cell != entry.cell || words_of(first.name) != words_of(entry.name)) {
      throw Error("{}: the id {} is also on line {}, with a different name or grade",
                  sheet_.place_of(row), id, sheet_.lines[rows[known->second]]);
    }
  }
  if (entries_.empty()) throw Error("{} lists no students", sheet_.name);
}

const RosterEntry* Roster::find(const std::string& id) const {
  const auto found = by_key_.find(key_of(id));
  return found == by_key_.end() ? nullptr : &entries_[found->second];
}

// Moodle has them in each row, Blackboard in the heading, and Canvas in a row of their own.
void Roster::read_points() {
  size_t row = 0;
  std::string cell;
  if (platform() == Platform::Moodle) {
    if (sheet_.column_named({"scale"}))
      throw Error("{}: the assignment is graded on a scale. Set its grade type to points in Moodle",
                  sheet_.place_of(0));
    while (id_in(sheet_.rows[row]).empty()) ++row;
    const bool is_english = sheet_.column_named({"grade"}).has_value();
    const std::optional<size_t> maximum =
        is_english ? sheet_.column_named({"maximumgrade"}) : layout_.grade + 1;
    if (maximum && *maximum < sheet_.header().size()) cell = sheet_.rows[row][*maximum];
  } else if (platform() == Platform::Blackboard) {
    const std::string& heading = grade_heading();
    const size_t start = heading.find_first_of(kDigits, heading.rfind('['));
    if (start < heading.rfind(']'))
      cell = heading.substr(start, heading.find_first_of(" ]", start) - start);
    if (contains(lower_case(heading), "percentage]")) cell = "100";
  } else if (layout_.points_row) {
    row = *layout_.points_row;
    cell = sheet_.rows[row][layout_.grade];
  }
  cell = trimmed_cell(cell);
  if (cell.empty()) return;
  const std::optional<double> points = number_in(cell);
  if (!points || *points < 0)
    throw Error("{}: \"{}\" is out of \"{}\", which is not a number of points",
                sheet_.place_of(row), grade_heading(), cell);
  // Both "1,000" and "1.000" are a thousand in some languages, and 1 in others.
  const size_t mark = cell.find_first_of(".,");
  if (mark != std::string::npos && cell.size() - mark == 4)
    throw Error("{}: \"{}\" is out of \"{}\", which is ambiguous. Write it with no separator",
                sheet_.place_of(row), grade_heading(), cell);
  if (*points > 0) points_ = points;
}

}  // namespace warplab
