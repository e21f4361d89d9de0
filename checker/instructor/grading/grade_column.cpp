#include "instructor/grading/grade_column.hpp"

#include <algorithm>
#include <cctype>
#include <optional>
#include <string>
#include <vector>

#include "model/lab/catalog.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// " bank conflicts " for "04-bank-conflicts".
std::string topic_of(const std::string& lab) { return words_of(lab.substr(lab.find('-') + 1)); }

// The words that follow "Lab 4" in the title, or nothing if it does not have that.
std::optional<std::string> after_lab_number(const std::string& words, const std::string& lab) {
  for (const std::string& number : {short_name(lab), lab.substr(0, lab.find('-'))}) {
    for (const std::string& label : {" lab " + number + " ", " lab" + number + " "}) {
      if (const size_t at = words.find(label); at != std::string::npos)
        return words.substr(at + label.size());
    }
  }
  return std::nullopt;
}

// Such as "Pre-lab 4" or "Lab 4 quiz", which go with the lab and are graded separately.
bool names_other_work(const std::string& words) {
  for (const char* word :
       {"pre",        "post",      "prelab",    "quiz",       "exam",   "midterm",
        "report",     "written",   "writeup",   "write",      "essay",  "survey",
        "reflection", "questions", "worksheet", "attendance", "review", "bonus",
        "extra",      "total",     "reading",   "checkpoint", "demo"}) {
    if (contains(words, fmt::format(" {} ", word))) return true;
  }
  return false;
}

bool names_the_lab(const std::string& title, const std::string& lab) {
  const std::string words = words_of(title);
  if (names_other_work(words)) return false;
  if (contains(words, topic_of(lab)) || (words.size() > 4 && contains(topic_of(lab), words)))
    return true;
  const std::optional<std::string> rest = after_lab_number(words, lab);
  // "Lab 4.5" is another lab, and so is "Lab 4: Reduction" in a course with its own numbers.
  if (!rest || (rest->find(' ') == rest->find_first_not_of("0123456789") && !rest->empty()))
    return false;
  const std::vector<std::string> labs = lab_names();
  return std::none_of(labs.begin(), labs.end(),
                      [&](const std::string& other) { return contains(words, topic_of(other)); });
}

}  // namespace

std::optional<Assignment> assignment_in(const std::string& heading, Platform platform) {
  const std::string text = trimmed_cell(heading);
  if (platform == Platform::Blackboard) {
    const size_t bar = text.rfind('|');
    const bool is_total = contains(lower_case(text), ": up to ");
    if (bar == std::string::npos || is_total) return std::nullopt;
    return Assignment{text.substr(0, std::min(text.rfind('['), bar)), text.substr(bar + 1)};
  }
  const size_t open = text.rfind('(');
  if (platform != Platform::Canvas || open == std::string::npos || !ends_with(text, ")"))
    return std::nullopt;
  const std::string number = text.substr(open + 1, text.size() - open - 2);
  if (!number_in(number)) return std::nullopt;
  return Assignment{text.substr(0, open), number};
}

std::optional<size_t> find_grade_column(const Sheet& sheet, Platform platform, size_t id_column,
                                        const std::string& wanted, const std::string& lab) {
  const Row& header = sheet.header();
  std::vector<size_t> assignments;
  std::vector<size_t> matches;
  std::vector<size_t> exact;
  for (size_t i = 0; i < header.size(); ++i) {
    const std::optional<Assignment> assignment = assignment_in(header[i], platform);
    if (assignment) assignments.push_back(i);
    const std::string title = assignment ? assignment->title : header[i];
    const bool is_labs = names_the_lab(title, lab);
    // A platform's other columns hold names, notes and totals, unless one was added by hand.
    const bool may_hold_grades =
        assignment || platform == Platform::Plain ||
        ((is_labs || i + 1 == header.size()) && !contains(lower_case(title), " score") &&
         !contains(lower_case(title), " points") && !contains(title, "|") &&
         sheet.column_named({"section", "notes", "availability"}) != i);
    if (i == id_column || !may_hold_grades) continue;
    if (wanted.empty() ? !is_labs : !contains(words_of(header[i]), words_of(wanted))) continue;
    matches.push_back(i);
    if (words_of(title) == words_of(wanted.empty() ? "lab " + short_name(lab) : wanted))
      exact.push_back(i);
  }
  if (exact.size() == 1) return exact[0];
  if (matches.size() == 1) return matches[0];
  if (matches.empty() && assignments.empty()) {
    const bool may_have_own = wanted.empty() && platform == Platform::Plain;
    return may_have_own ? sheet.column_named({"score", "grade", "points"}) : std::nullopt;
  }

  Row headings;
  for (const size_t i : matches.empty() ? assignments : matches) headings.push_back(header[i]);
  const std::string sought = wanted.empty() ? "lab " + short_name(lab) : "\"" + wanted + "\"";
  if (!matches.empty())
    throw Error("{} has several columns for {}. Give --column with one of: {}", sheet.name, sought,
                join(headings, "; "));
  throw Error(
      "{} has no column for {}. Create the assignment on the platform and export the gradebook "
      "again, or give --column with one of: {}",
      sheet.name, sought, join(headings, "; "));
}

bool is_same_column(const std::string& a, const std::string& b, Platform platform) {
  const Assignment first = assignment_in(a, platform).value_or(Assignment{a});
  const Assignment second = assignment_in(b, platform).value_or(Assignment{b});
  if (!first.number.empty() && !second.number.empty()) return first.number == second.number;
  return words_of(first.title) == words_of(second.title);
}

}  // namespace warplab
