#include "instructor/grading/roster.hpp"

#include <algorithm>
#include <cctype>

#include "model/lab/catalog.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr const char* kDigits = "0123456789";
constexpr size_t kMostTitleRows = 20;

// In lower case, with one space wherever there was punctuation, and one at each end.
std::string words_of(const std::string& text) {
  std::string words = " ";
  for (const char c : lower_case(replace_all(text, "\xC2\xA0", " "))) {
    const auto byte = static_cast<unsigned char>(c);
    const bool in_word = std::isalnum(byte) != 0 || byte >= 0x80;
    if (in_word || words.back() != ' ') words += in_word ? c : ' ';
  }
  return words.back() == ' ' ? words : words + " ";
}

// The number of "Participant 123", in any language.
std::string participant_in(const std::string& cell) {
  const std::string text(trim(cell));
  const size_t start = text.find_first_of(kDigits);
  if (start == 0 || start == std::string::npos) return "";
  return text.find_first_not_of(kDigits, start) == std::string::npos ? text.substr(start) : "";
}

// Canvas has "Title (123)", and Blackboard "Title [Total Pts: 10 Score] |123".
std::optional<std::string> assignment_in(const std::string& heading, Platform platform) {
  const std::string text(trim(heading));
  if (platform == Platform::Blackboard) {
    const bool is_total = contains(lower_case(text), ": up to ");
    if (!contains(text, "|") || is_total) return std::nullopt;
    return text.substr(0, std::min(text.rfind('['), text.rfind('|')));
  }
  const size_t open = text.rfind('(');
  if (platform != Platform::Canvas || open == std::string::npos || !ends_with(text, ")") ||
      !number_in(text.substr(open + 1, text.size() - open - 2)))
    return std::nullopt;
  return text.substr(0, open);
}

bool names_the_lab(const std::string& title, const std::string& lab) {
  const std::string words = words_of(title);
  const size_t dash = lab.find('-');
  for (const std::string& number : {short_name(lab), lab.substr(0, dash)}) {
    if (contains(words, " lab " + number + " ") || contains(words, " lab" + number + " "))
      return true;
  }
  return contains(words, words_of(lab.substr(dash + 1)));
}

}  // namespace

Roster::Roster(const std::string& bytes, const std::string& name, const std::string& column,
               const std::string& lab) {
  if (starts_with(bytes, "PK\x03\x04") || starts_with(bytes, "\xD0\xCF\x11\xE0"))
    throw Error("{} is a spreadsheet's own file. Save it as CSV", name);
  const std::string text = decode_text(bytes);
  // The header is the widest row that has a column of ids, with any separator.
  std::optional<Table> best;
  for (const char separator : {',', ';', '\t', '|'}) {
    const Table table = parse_csv(text, separator);
    for (size_t row = 0; row < std::min(table.size(), kMostTitleRows); ++row) {
      if (best && table[row].size() <= (*best)[0].size()) continue;
      if (Table rest(table.begin() + row, table.end()); recognise(rest)) best = std::move(rest);
    }
  }
  if (!best || !recognise(*best)) {
    throw Error(
        "{} has no column of students' ids. Give Canvas's gradebook, Moodle's grading worksheet, "
        "Blackboard's download, or a CSV file with a column \"id\"",
        name);
  }
  if (students().empty()) throw Error("{} lists no students", name);
  choose_column(name, column, lab);
  read_points(name);
}

std::optional<size_t> Roster::column_named(std::initializer_list<const char*> names) const {
  for (const char* name : names) {
    for (size_t i = 0; i < table_[0].size(); ++i) {
      if (replace_all(words_of(table_[0][i]), " ", "") == name) return i;
    }
  }
  return std::nullopt;
}

bool Roster::recognise(const Table& from_header) {
  table_ = from_header;
  size_t width = 0;
  for (Row& row : table_) {
    while (!row.empty() && trim(row.back()).empty()) row.pop_back();
    width = std::max(width, row.size());
  }
  for (Row& row : table_) row.resize(width);
  const std::optional<size_t> first = column_named({"firstname"});
  const std::optional<size_t> last = column_named({"lastname", "surname"});
  name_columns_.clear();
  if (const auto whole = column_named({"fullname", "name", "studentname", "student"})) {
    name_columns_ = {*whole};
  } else if (first && last) {
    name_columns_ = {*first, *last};
  }

  const auto found = [&](Platform platform, std::optional<size_t> id) {
    platform_ = platform;
    id_ = id.value_or(0);
    return id.has_value();
  };
  // Canvas translates all of its headings but "ID".
  const bool has_assignment =
      std::any_of(table_[0].begin(), table_[0].end(), [](const std::string& heading) {
        return assignment_in(heading, Platform::Canvas).has_value();
      });
  if ((has_assignment || (column_named({"student"}) && column_named({"section", "sisuserid"}))) &&
      found(Platform::Canvas, column_named({"id"}))) {
    if (name_columns_.empty() && id_ > 0) name_columns_ = {id_ - 1};
    return true;
  }
  if (first && last && found(Platform::Blackboard, column_named({"username"}))) return true;
  return recognise_moodle() ||
         found(Platform::Plain, column_named({"id", "username", "user", "login", "userid",
                                              "studentid", "student", "name"}));
}

// Its headings are translated, so it is known by its cells: "Participant N" in one column, and
// further right the grade, followed by a maximum that is the same in every row.
bool Roster::recognise_moodle() {
  const size_t width = table_[0].size();
  id_ = column_named({"identifier"}).value_or(0);
  Table people;
  std::copy_if(table_.begin(), table_.end(), std::back_inserter(people),
               [&](const Row& row) { return !participant_in(row[id_]).empty(); });
  if (people.empty() || 2 * people.size() + 1 < table_.size() || people[0] == table_[0] ||
      trim(table_[0][id_]).empty())
    return false;
  constexpr size_t kShortestWord = 4;  // so that ids such as "s123" are not taken for these
  if (people[0][id_].find_first_of(kDigits) < kShortestWord) return false;
  size_t grade = column_named({"identifier"}) ? column_named({"grade"}).value_or(width) : width;
  for (size_t i = width - 1; i >= id_ + 4 && grade == width; --i) {
    const std::optional<double> maximum = number_in(people[0][i]);
    const auto has_it = [&](const Row& row) { return number_in(row[i]) == maximum; };
    if (maximum && std::all_of(people.begin(), people.end(), has_it)) grade = i - 1;
  }
  if (grade == width) return false;
  platform_ = Platform::Moodle;
  grade_ = grade;
  if (name_columns_.empty() && id_ + 1 < width) name_columns_ = {id_ + 1};
  return true;
}

void Roster::choose_column(const std::string& name, const std::string& column,
                           const std::string& lab) {
  if (platform_ == Platform::Moodle && column.empty()) return;
  std::vector<size_t> assignments;
  std::vector<size_t> named;
  std::vector<size_t> exact;
  for (size_t i = 0; i < table_[0].size(); ++i) {
    const std::string& heading = table_[0][i];
    const std::optional<std::string> title = assignment_in(heading, platform_);
    if (title) assignments.push_back(i);
    if (i == id_) continue;
    if (column.empty() ? title && names_the_lab(*title, lab)
                       : contains(words_of(heading), words_of(column)))
      named.push_back(i);
    if (words_of(title.value_or(heading)) == words_of(column) && !column.empty())
      exact.push_back(i);
  }
  if (exact.size() == 1) named = exact;
  for (size_t i = 0; i < table_[0].size() && column.empty() && named.empty(); ++i) {
    if (i != id_ && !contains(lower_case(table_[0][i]), " score") &&
        names_the_lab(table_[0][i], lab))
      named = {i};
  }
  if (column.empty() && named.empty()) named = assignments;
  if (column.empty() && named.empty() && platform_ == Platform::Plain) {
    if (const auto own = column_named({"score", "grade", "points"})) named = {*own};
  }
  if (named.size() == 1) {
    grade_ = named[0];
  } else if (named.empty() && (column.empty() || assignments.empty())) {
    grade_ = table_[0].size();
    for (Row& row : table_) row.emplace_back();
    table_[0].back() = !column.empty() ? column : platform_ == Platform::Plain ? "score" : lab;
  } else {
    Row headings;
    for (const size_t i : named.empty() ? assignments : named) headings.push_back(table_[0][i]);
    throw Error("{}: which column is for this lab? Give --column with one of: {}", name,
                join(headings, "; "));
  }
}

std::string Roster::id_in(const Row& row) const {
  return platform_ == Platform::Moodle ? participant_in(row[id_])
                                       : std::string(trim(replace_all(row[id_], "\xC2\xA0", " ")));
}

std::string Roster::key_of(const std::string& id) {
  std::string key = lower_case(id);
  if (!number_in(key) || contains(key, "e")) return key;
  if (ends_with(key, ".0") || ends_with(key, ",0")) key.resize(key.size() - 2);
  return key.substr(std::min(key.find_first_not_of('0'), key.empty() ? 0 : key.size() - 1));
}

std::vector<Student> Roster::students() const {
  std::vector<Student> students;
  for (auto row = table_.begin() + 1; row != table_.end(); ++row) {
    if (id_in(*row).empty() || (*row)[id_] == table_[0][id_]) continue;
    Row parts;
    for (const size_t column : name_columns_) parts.emplace_back(trim((*row)[column]));
    students.push_back({id_in(*row), join(parts, " ")});
  }
  return students;
}

// Moodle has them in each row, Blackboard in the heading, and Canvas in a row above the students.
void Roster::read_points(const std::string& name) {
  const auto has_id = [&](const Row& row) { return !id_in(row).empty(); };
  const auto first_student = std::find_if(table_.begin() + 1, table_.end(), has_id);
  std::string cell;
  if (platform_ == Platform::Moodle) {
    const size_t maximum = column_named({"maximumgrade"}).value_or(grade_ + 1);
    if (maximum < first_student->size()) cell = (*first_student)[maximum];
  } else if (platform_ == Platform::Blackboard) {
    const std::string& heading = grade_heading();
    const size_t start = heading.find_first_of(kDigits, heading.rfind('['));
    if (start != std::string::npos)
      cell = heading.substr(start, heading.find_first_of(" ]", start) - start);
    if (contains(lower_case(heading), "percentage]")) cell = "100";
  } else if (platform_ == Platform::Canvas && first_student != table_.begin() + 1) {
    points_row_ = first_student - 1 - table_.begin();
    cell = table_[points_row_][grade_];
  }
  if (trim(cell).empty()) return;
  if (!number_in(cell))
    throw Error("{}: the points of \"{}\" are \"{}\", which is not a number", name, grade_heading(),
                trim(cell));
  points_ = number_in(cell).value_or(0);
}

Table Roster::filled(const std::map<std::string, double>& shares, double out_of) const {
  const double points = points_ > 0 ? points_ : out_of;
  Table table = table_;
  if (points_row_ > 0 && trim(table[points_row_][grade_]).empty())
    table[points_row_][grade_] = points_text(points);
  for (auto row = table.begin() + 1; row != table.end(); ++row) {
    if (const auto share = shares.find(key_of(id_in(*row))); share != shares.end())
      (*row)[grade_] = points_text(share->second * points);
  }
  return table;
}

}  // namespace warplab
