#include "instructor/grading/moodle_groups.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "support/error.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// Names with accents are left alone, since file systems and archives respell them.
bool are_different_people(const std::string& a, const std::string& b) {
  const auto is_ascii = [](char c) { return static_cast<unsigned char>(c) < 0x80; };
  const std::string both = a + b;
  if (group_key(a).empty() || group_key(b).empty() ||
      !std::all_of(both.begin(), both.end(), is_ascii))
    return false;
  const std::vector<std::string> words = split(trim(words_of(a)), ' ');
  return std::none_of(words.begin(), words.end(), [&](const std::string& word) {
    return contains(words_of(b), " " + word + " ") || group_key(a) == group_key(b);
  });
}

void require_one_students(const PlannedSubmission& submission, const Roster& worksheet) {
  const Sheet& sheet = worksheet.sheet();
  const RosterEntry* entry = worksheet.find(submission.id);
  if (entry == nullptr) return;
  const bool is_anonymous =
      starts_with(sheet.rows[1][worksheet.layout().id], submission.name) || entry->name.empty();
  const bool is_theirs = sheet.column_named({"group"})
                             ? group_key(submission.name) == group_key(entry->name)
                             : !are_different_people(submission.name, entry->name);
  if (is_theirs || (is_anonymous && !sheet.column_named({"group"}))) return;
  throw Error(
      "the download has a submission from \"{}\" with the number {}, but in {} that number is "
      "\"{}\", and no group has that name. If students hand in as groups, the worksheet's Group "
      "column must name them. Download both files again, from the same assignment",
      submission.name, submission.id, sheet.name, entry->name);
}

}  // namespace

std::string group_key(const std::string& name) { return replace_all(words_of(name), " ", ""); }

std::vector<ClassMember> moodle_members(const std::vector<PlannedSubmission>& submissions,
                                        const Roster& worksheet) {
  std::multimap<std::string, const RosterEntry*> groups;
  for (const RosterEntry& entry : worksheet.entries()) {
    if (!group_key(entry.group).empty()) groups.emplace(group_key(entry.group), &entry);
  }
  std::vector<ClassMember> members;
  std::set<std::string> handed_in;
  std::set<std::string> regraded;  // with a file of their own, which replaces their group's
  for (const PlannedSubmission& submission : submissions) {
    if (submission.platform != name_of(Platform::Moodle)) regraded.insert(key_of(submission.id));
  }
  for (const PlannedSubmission& submission : submissions) {
    const bool from_moodle = submission.platform == name_of(Platform::Moodle);
    const auto [first, last] = groups.equal_range(from_moodle ? group_key(submission.name) : "");
    if (first == last) {
      if (from_moodle) require_one_students(submission, worksheet);
      members.push_back({submission});
      continue;
    }
    const std::string& group = first->second->group;
    const auto is_other_group = [&](const auto& one) { return one.second->group != group; };
    if (!handed_in.insert(first->first).second || std::any_of(first, last, is_other_group))
      throw Error(
          "two groups have a name like \"{}\", so their submissions cannot be told apart. Rename "
          "one in Moodle, and download the submissions and the worksheet again",
          submission.name);
    for (auto one = first; one != last; ++one) {
      if (regraded.count(key_of(one->second->id)) > 0) continue;
      ClassMember& member = members.emplace_back(ClassMember{submission});
      member.submission.id = one->second->id;
      member.submission.name = one->second->name;
      member.group = group;
      member.team = "group " + group;
    }
  }
  return members;
}

}  // namespace warplab
