#include "instructor/grading/lateness.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <ctime>
#include <map>
#include <optional>
#include <regex>
#include <string>
#include <vector>

#include "report/grades/class_text.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr int64_t kSecondsPerDay = 86'400;
constexpr size_t kLongestTime = 80;

Lateness late_by(int64_t seconds) {
  if (seconds <= 0) return {Lateness::Kind::OnTime};
  return {Lateness::Kind::Late, static_cast<int>((seconds - 1) / kSecondsPerDay + 1)};
}

// Of words such as " 2 days 3 hours late ".
int64_t seconds_in(const std::string& words) {
  static const std::map<std::string, int64_t> kUnits{{"yea", 365 * kSecondsPerDay},
                                                     {"day", kSecondsPerDay},
                                                     {"hou", 3600},
                                                     {"min", 60},
                                                     {"sec", 1}};
  const std::vector<std::string> parts = split(words, ' ');
  double seconds = 0;
  for (size_t i = 1; i < parts.size(); ++i) {
    if (const auto unit = kUnits.find(parts[i].substr(0, 3)); unit != kUnits.end())
      seconds += number_in(parts[i - 1]).value_or(0) * static_cast<double>(unit->second);
  }
  return static_cast<int64_t>(std::min(seconds, 1e12));
}

// Moodle's status is parts joined by " - ". The one about lateness has a number in any language.
Lateness lateness_in_status(const std::string& status) {
  Lateness lateness{Lateness::Kind::OnTime};
  for (const std::string& part : split(replace_all(status, " - ", "\n"), '\n')) {
    const std::string words = words_of(part);
    if (contains(words, " late ")) return {Lateness::Kind::Late, late_by(seconds_in(words)).days};
    const bool is_understood = contains(words, " extension granted ") ||
                               contains(words, " overdue ") || contains(words, " early ");
    if (!is_understood && part.find_first_of("0123456789") != std::string::npos) lateness = {};
  }
  return lateness;
}

// Moodle's "Monday, 2 March 2026, 10:15 AM", in the forms that its English versions use.
std::optional<Moment> moodle_moment_in(const std::string& text) {
  for (const char* format : {"%A, %d %B %Y, %I:%M %p", "%A, %d %B %Y, %H:%M",
                             "%A, %B %d, %Y, %I:%M %p", "%A, %B %d, %Y, %H:%M"}) {
    std::tm time{};
    const char* end = strptime(text.c_str(), format, &time);
    if (end != nullptr && *end == 0) return Moment{timegm(&time)};
  }
  return moment_in(text);
}

}  // namespace

std::optional<Moment> moment_in(const std::string& text) {
  static const std::regex kIso(
      R"((\d{4})[-/](\d\d?)[-/](\d\d?)(?:[T ]+(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?)"
      R"( ?(Z|([+-])(\d\d):?(\d\d)?)?)?)");
  std::smatch parts;
  if (text.size() > kLongestTime || !std::regex_match(text, parts, kIso)) return std::nullopt;
  const auto number = [&](size_t i, int otherwise) {
    return parts[i].matched ? std::stoi(parts[i]) : otherwise;
  };
  std::tm time{number(6, 59), number(5, 59),    number(4, 23),
               number(3, 0),  number(2, 0) - 1, number(1, 0) - 1900};
  const auto fields = [&] {
    return std::array{time.tm_mon, time.tm_mday, time.tm_hour, time.tm_min};
  };
  const auto as_written = fields();
  Moment moment{timegm(&time)};
  if (fields() != as_written) return std::nullopt;  // timegm turns 30 February into March
  if (parts[7].matched)
    moment.offset_minutes = (parts[8] == "-" ? -1 : 1) * (60 * number(9, 0) + number(10, 0));
  return moment;
}

int64_t seconds_between(const Moment& from, const Moment& to) {
  const int64_t minutes_ahead =
      from.offset_minutes && to.offset_minutes ? *to.offset_minutes - *from.offset_minutes : 0;
  return to.clock - from.clock - 60 * minutes_ahead;
}

Lateness lateness_of(const PlannedSubmission& submission, const RosterEntry* entry,
                     const Adjustment& adjustment, const LatePolicy& policy) {
  if (adjustment.late) return *adjustment.late;
  std::optional<Moment> submitted = moment_in(submission.submitted_at);
  if (!submitted && entry != nullptr) submitted = moodle_moment_in(entry->submitted_at);
  if (!adjustment.due.empty() && !submitted) {
    throw Error(
        "the adjustments give {} the due date {}, but the platform does not say when they handed "
        "in. In the column \"late\", put \"no\" or the number of days late",
        who_words(submission.id, submission.name), adjustment.due);
  }

  // A platform knows of its own extensions, which the rubric's date does not.
  const std::string status = entry != nullptr ? entry->status.value_or("") : "";
  std::string due = contains(words_of(status), " extension granted ") ? "" : policy.due;
  if (!submission.due_at.empty()) due = submission.due_at;
  if (!adjustment.due.empty()) due = adjustment.due;
  if (const std::optional<Moment> deadline = moment_in(due); deadline && submitted)
    return late_by(seconds_between(*deadline, *submitted));

  if (submission.late) return {Lateness::Kind::Late};
  if (submission.platform == name_of(Platform::Canvas)) return {Lateness::Kind::OnTime};
  return entry != nullptr && entry->status ? lateness_in_status(status) : Lateness();
}

}  // namespace warplab
