#include "instructor/grading/class_list.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "instructor/grading/lateness.hpp"
#include "instructor/grading/moodle_groups.hpp"
#include "report/grades/class_text.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// Each platform numbers its students in its own way, so equal ids would be chance.
void require_one_platform(const Plan& plan, const std::optional<Roster>& roster) {
  const std::string plain = name_of(Platform::Plain);
  if (!roster || roster->platform() == Platform::Plain) return;
  const std::string own = name_of(roster->platform());
  std::map<std::string, size_t> counts;
  for (const PlannedSubmission& submission : plan.submissions) ++counts[submission.platform];
  for (const auto& [platform, count] : counts) {
    if (platform != plain && platform != own && 2 * count > plan.submissions.size())
      throw Error("the submissions are from {}, but {} is from {}, whose ids are different",
                  platform, roster->sheet().name, own);
  }
}

class ListBuilder {
 public:
  explicit ListBuilder(const Plan& plan) : plan_(plan) {
    list_.roster = roster_of(plan);
    require_one_platform(plan, list_.roster);
    add_submissions();
    read_the_adjustments();
    for (const auto& [key, student] : adjustments_) add_adjusted(student);
    for (ClassMember& member : list_.members) settle_lateness(member);
    for (const auto& [key, student] : adjustments_) {
      if (!student.same_as.empty()) add_partner(student);
    }
    finish();
  }

  ClassList take() { return std::move(list_); }

 private:
  const RosterEntry* entry_of(const std::string& id) const {
    return list_.roster ? list_.roster->find(id) : nullptr;
  }

  // Null for "Ada" if there is an "ada" too, since neither can be taken for the roster's.
  ClassMember* member_of(const std::string& id) {
    const std::string key = key_of(id);
    return by_key_.count(key) == 1 ? &list_.members[by_key_.find(key)->second] : nullptr;
  }

  void add_submissions() {
    if (list_.roster && list_.roster->platform() == Platform::Moodle) {
      list_.members = moodle_members(plan_.submissions, *list_.roster);
    } else {
      for (const PlannedSubmission& submission : plan_.submissions)
        list_.members.push_back({submission});
    }
    for (size_t i = 0; i < list_.members.size(); ++i)
      by_key_.emplace(key_of(list_.members[i].submission.id), i);
  }

  // A student may be named by id, or by a name or an email address that only they have.
  void read_the_adjustments() {
    if (plan_.adjustments.empty()) return;
    std::map<std::string, std::set<std::string>> ids;
    for (const ClassMember& member : list_.members)
      ids[key_of(member.submission.name)].insert(key_of(member.submission.id));
    if (list_.roster) {
      for (const RosterEntry& entry : list_.roster->entries()) {
        for (const std::string& alias : {entry.name, entry.email})
          ids[key_of(alias)].insert(key_of(entry.id));
      }
    }
    const auto is_id = [&](const std::string& id) {
      return member_of(id) != nullptr || entry_of(id) != nullptr;
    };
    const auto find_id = [&](const std::string& typed) {
      if (is_id(typed)) return typed;
      if (const auto& found = ids[key_of(typed)]; found.size() == 1) return *found.begin();
      const bool is_moodle = std::any_of(
          plan_.submissions.begin(), plan_.submissions.end(),
          [](const PlannedSubmission& one) { return one.platform == name_of(Platform::Moodle); });
      const bool is_participant =
          is_moodle && (starts_with(words_of(typed), " participant") || in_worksheet(typed));
      return is_participant && !participant_in(typed).empty() ? participant_in(typed) : typed;
    };
    adjustments_ =
        read_adjustments(plan_.adjustments, plan_.scoring.out_of, find_id, list_.notices);
  }

  // Whether it is a whole identifier of the worksheet, such as "Teilnehmer/in7".
  bool in_worksheet(const std::string& typed) const {
    if (!list_.roster) return false;
    const Table& rows = list_.roster->sheet().rows;
    return std::any_of(rows.begin(), rows.end(), [&](const Row& row) {
      return words_of(row[list_.roster->layout().id]) == words_of(typed);
    });
  }

  // For a student with no submission of their own.
  ClassMember& add_member(const std::string& id) {
    const RosterEntry* entry = entry_of(id);
    by_key_.emplace(key_of(id), list_.members.size());
    const Platform platform = list_.roster ? list_.roster->platform() : Platform::Plain;
    return list_.members.emplace_back(
        ClassMember{{entry != nullptr ? entry->id : id, id, name_of(platform)}});
  }

  void add_adjusted(const StudentAdjustment& student) {
    ClassMember* member = member_of(student.id);
    const RosterEntry* entry = entry_of(student.id);
    const bool is_partner = !student.same_as.empty();
    // With no roster, this is the only way to learn of a partner who handed in nothing.
    if (member == nullptr && entry == nullptr && (list_.roster || !is_partner)) {
      list_.strays.push_back(student);
      add_notice(list_.notices, Notice::Kind::UnusedAdjustments, student.id);
      return;
    }
    if (member == nullptr && (is_partner || student.adjustment.score)) {
      member = &add_member(student.id);
    } else if (member == nullptr && !student.adjustment.excused) {
      add_notice(list_.notices, Notice::Kind::UnusedAdjustments, who_words(entry->id, entry->name));
    }
    if (member != nullptr) member->adjustment = student.adjustment;
  }

  static bool has_files(const ClassMember& member) {
    return !member.submission.key.empty() || !member.submission.problem.empty();
  }

  void settle_lateness(ClassMember& member) const {
    if (!has_files(member)) return;
    member.lateness = lateness_of(member.submission, entry_of(member.submission.id),
                                  member.adjustment, plan_.scoring.late);
  }

  // Follows same_as to its end. Partners who name each other mean the one who handed in.
  const ClassMember& owner_for(const StudentAdjustment& student) {
    std::vector<std::string> chain{key_of(student.id)};
    for (auto next = adjustments_.find(chain.back());
         next != adjustments_.end() && !next->second.same_as.empty();
         next = adjustments_.find(chain.back())) {
      const std::string key = key_of(next->second.same_as);
      const auto start = std::find(chain.begin(), chain.end(), key);
      if (start == chain.end()) {
        chain.push_back(key);
        continue;
      }
      const auto handed_in = [&](const std::string& id) {
        const ClassMember* member = member_of(id);
        return member != nullptr && has_files(*member) && member->partner.empty();
      };
      if (std::count_if(start, chain.end(), handed_in) != 1)
        throw Error(
            "{}: same_as goes in a circle from {}. Leave it empty for the student whose submission "
            "counts",
            student.place, student.id);
      return *member_of(*std::find_if(start, chain.end(), handed_in));
    }
    const ClassMember* owner = member_of(chain.back());
    if (owner == nullptr)
      throw Error("{}: same_as must name the partner who handed in, and {} has no submission",
                  student.place, chain.back());
    return *owner;
  }

  void add_partner(const StudentAdjustment& student) {
    ClassMember* member = member_of(student.id);
    if (member == nullptr) return;
    const ClassMember owner = owner_for(student);
    const PlannedSubmission own = member->submission;
    if (own.id == owner.submission.id) return;
    member->submission = owner.submission;
    member->submission.id = own.id;
    member->submission.name = own.name;
    member->submission.prefix = own.prefix;
    member->partner = owner.submission.id;
    member->group = owner.group;
    member->team = member_of(owner.submission.id)->team =
        owner.team.empty() ? "partners " + owner.submission.id : owner.team;

    Adjustment& adjustment = member->adjustment;
    if (!adjustment.score) adjustment.score = owner.adjustment.score;
    if (!adjustment.add) adjustment.add = owner.adjustment.add;
    if (!adjustment.late && adjustment.due.empty()) {
      adjustment.late = owner.adjustment.late;
      adjustment.due = owner.adjustment.due;
    }
    member->lateness = lateness_of(member->submission, entry_of(owner.submission.id), adjustment,
                                   plan_.scoring.late);
  }

  void finish() {
    for (ClassMember& member : list_.members) {
      const RosterEntry* entry = entry_of(member.submission.id);
      member.on_roster = entry != nullptr && member_of(entry->id) != nullptr;
      if (member.on_roster && !entry->name.empty()) member.submission.name = entry->name;
    }
    if (list_.roster) {
      for (const RosterEntry& entry : list_.roster->entries()) {
        if (by_key_.count(key_of(entry.id)) > 0) continue;
        const auto adjusted = adjustments_.find(key_of(entry.id));
        list_.missing.push_back(
            {entry.id, adjusted != adjustments_.end() && adjusted->second.adjustment.excused});
      }
    }
    std::sort(list_.members.begin(), list_.members.end(),
              [](const ClassMember& a, const ClassMember& b) {
                return a.submission.id < b.submission.id;
              });
  }

  const Plan& plan_;
  ClassList list_;
  std::multimap<std::string, size_t> by_key_;
  std::map<std::string, StudentAdjustment> adjustments_;
};

}  // namespace

std::optional<Roster> roster_of(const Plan& plan) {
  if (plan.roster.empty()) return std::nullopt;
  return Roster(plan.roster,
                plan.roster_path.empty() ? "the roster" : display_path(plan.roster_path),
                plan.column, plan.lab);
}

ClassList class_list(const Plan& plan) { return ListBuilder(plan).take(); }

}  // namespace warplab
