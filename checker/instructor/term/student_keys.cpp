#include "instructor/term/student_keys.hpp"

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <set>

#include "instructor/grading/sheet.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// A name in a download's file names has lost some of its punctuation.
std::string letters_of(const std::string& name) {
  std::string letters = lower_case(name);
  const auto is_mark = [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; };
  letters.erase(std::remove_if(letters.begin(), letters.end(), is_mark), letters.end());
  return letters;
}

// All the entries that have one name.
struct Namesakes {
  std::string name;
  std::set<std::string> ids;
  size_t most_in_one_grading = 0;
  const LabResults* lacks_email = nullptr;  // a grading in which one of them has none
};

}  // namespace

StudentKeys::StudentKeys(const std::vector<LabResults>& gradings)
    : is_moodle_(std::any_of(gradings.begin(), gradings.end(),
                             [](const LabResults& one) { return one.is_from_moodle; })) {
  if (!is_moodle_) return;
  std::map<std::string, Namesakes> by_name;
  for (const LabResults& grading : gradings) {
    std::map<std::string, size_t> counts;
    for (const LabResult& student : grading.students) {
      const std::string letters = letters_of(student.name);
      Namesakes& same = by_name[letters];
      same.name = student.name;
      same.ids.insert(student.id);
      same.most_in_one_grading = std::max(same.most_in_one_grading, ++counts[letters]);
      if (student.email.empty()) same.lacks_email = &grading;
    }
  }
  for (const auto& [letters, same] : by_name) {
    if (same.lacks_email == nullptr) {
      match_by_[letters] = MatchBy::Email;
    } else if (same.most_in_one_grading == 1) {
      match_by_[letters] = MatchBy::Name;
    } else if (same.ids.size() == same.most_in_one_grading) {
      match_by_[letters] = MatchBy::Id;
    } else {
      throw Error(
          "several students are called \"{}\", and Moodle numbers them differently in each "
          "assignment. Grade {} again with --roster and a worksheet that has email addresses",
          same.name, same.lacks_email->folder.string());
    }
  }
}

std::string StudentKeys::key_of(const LabResult& student) const {
  const std::string letters = letters_of(student.name);
  const MatchBy match_by = is_moodle_ ? match_by_.at(letters) : MatchBy::Id;
  if (match_by == MatchBy::Id) return "id " + warplab::key_of(student.id);
  return match_by == MatchBy::Name ? "name " + letters : "email " + lower_case(student.email);
}

}  // namespace warplab
