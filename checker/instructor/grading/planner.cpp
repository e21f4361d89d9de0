#include "instructor/grading/planner.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "instructor/grading/class_list.hpp"
#include "instructor/grading/inputs.hpp"
#include "instructor/grading/job_maker.hpp"
#include "instructor/grading/moodle_groups.hpp"
#include "instructor/grading/wrong_lab.hpp"
#include "model/lab/catalog.hpp"
#include "report/grades/class_text.hpp"
#include "report/grades/score_words.hpp"
#include "support/error.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

using Submissions = std::vector<PlannedSubmission>;

Job job_for(const Plan& plan, const GradeRequest& request, const Store& store) {
  const Rubric rubric = rubric_of(plan);
  Job job{plan.lab,           "",
          rubric.settings,    plan.scoring.basis == Basis::Measured,
          request.namespaces, rubric.readable};
  std::vector<fs::path> secret{
      plan.rubric_file.path, request.submissions, plan.roster_path,         store.out(),
      course_folder(),       tools_folder(),      original_course_folder(), cache_folder(),
      environment("HOME")};
  secret.insert(secret.end(), plan.past.begin(), plan.past.end());
  for (const SavedFile& file : plan.adjustments) secret.emplace_back(file.path);
  for (const fs::path& path : secret) {
    if (!path.empty()) job.secret.push_back(fs::absolute(path));
  }
  return job;
}

// Blackboard joins the assignment and the user name with "_", which both may contain. Without its
// receipt, the split is a guess, so the longest ending that is a known id is better.
std::string settled_id(const Submission& submission, const std::string& prefix,
                       const std::set<std::string>& known_ids) {
  if (submission.platform != Platform::Blackboard || submission.name != submission.id)
    return submission.id;
  for (size_t at = prefix.find('_'); at != std::string::npos; at = prefix.find('_', at + 1)) {
    if (known_ids.count(key_of(prefix.substr(at + 1))) > 0) return prefix.substr(at + 1);
  }
  return submission.id;
}

PlannedSubmission planned_from(const Submission& handed_in, const Choice& choice,
                               const std::set<std::string>& known_ids) {
  PlannedSubmission submission{handed_in.id,          handed_in.name, name_of(handed_in.platform),
                               choice.submitted_file, choice.late,    choice.notes,
                               choice.problem};
  const auto chosen = handed_in.prefixes.find(choice.attempt);
  if (chosen != handed_in.prefixes.end()) {
    submission.prefix = chosen->second;
  } else if (!handed_in.prefixes.empty()) {
    submission.prefix = handed_in.prefixes.rbegin()->second;
  }
  submission.id = settled_id(handed_in, submission.prefix, known_ids);
  if (handed_in.name == handed_in.id) submission.name = submission.id;
  if (handed_in.platform == Platform::Blackboard && !choice.attempt.empty()) {
    const std::vector<std::string> t = split(choice.attempt, '-');
    submission.submitted_at = fmt::format("{}-{}-{}T{}:{}:{}", t[0], t[1], t[2], t[3], t[4], t[5]);
  }
  return submission;
}

// One student's mistake gets a note. If it is most of the class, the mistake is in the command.
void require_the_right_lab(const std::string& lab, const std::map<std::string, size_t>& other_labs,
                           size_t kernels) {
  for (const auto& [other, count] : other_labs) {
    if (2 * count <= kernels) continue;
    throw Error(
        "{} of {} {} written for lab {} ({}), and not for lab {}. Nothing was graded. Give --lab "
        "{}, "
        "or the download for lab {}",
        count, counted(kernels, "submission"), count == 1 ? "is" : "are", short_name(other), other,
        short_name(lab), short_name(other), short_name(lab));
  }
}

Submissions read_submissions(const Lab& lab, const GradeRequest& request, const JobMaker& jobs,
                             const Store& store, const std::optional<Roster>& roster, Plan& plan) {
  const TemporaryFolder spool;
  const Download download = read_download(request.submissions, spool.path(), store.out());
  if (download.submissions.empty()) {
    throw Error(
        "{} holds no submissions. Give a platform's download, or a folder with a folder or a .cu "
        "file for each student",
        request.submissions.string());
  }
  plan.strays = download.strays;
  std::set<std::string> known_ids;
  if (roster) {
    for (const RosterEntry& entry : roster->entries()) known_ids.insert(key_of(entry.id));
  } else {
    for (const PlannedSubmission& earlier : plan.submissions) known_ids.insert(key_of(earlier.id));
  }

  const LabRecognizer recognizer(lab.name);
  std::map<std::string, size_t> other_labs;
  size_t kernels = 0;
  Submissions submissions;
  for (const Submission& handed_in : download.submissions) {
    const Choice choice = choose_kernel(lab, handed_in);
    PlannedSubmission& submission =
        submissions.emplace_back(planned_from(handed_in, choice, known_ids));
    if (!choice.problem.empty()) continue;
    ++kernels;
    jobs.add_sources(choice, submission);
    const std::string other = recognizer.other_lab_for(choice.whole_text, submission.fingerprint);
    if (other.empty()) continue;
    ++other_labs[other];
    submission.notes.push_back(other_lab_words(other));
  }
  if (request.gradescope == nullptr) require_the_right_lab(lab.name, other_labs, kernels);
  return submissions;
}

// The ids of the submissions that are a Moodle group's. Those numbers are no student's.
std::set<std::string> group_folders(const Submissions& submissions,
                                    const std::optional<Roster>& roster) {
  std::set<std::string> folders;
  if (!roster || roster->platform() != Platform::Moodle) return folders;
  for (const RosterEntry& entry : roster->entries()) folders.insert(group_key(entry.group));
  std::set<std::string> ids;
  for (const PlannedSubmission& submission : submissions) {
    if (submission.platform == name_of(Platform::Moodle) &&
        folders.count(group_key(submission.name)) > 0)
      ids.insert(submission.id);
  }
  return ids;
}

// A file that the instructor names by hand, for a regrade, was still handed in on the platform.
void inherit_origin(const PlannedSubmission& earlier, PlannedSubmission& submission) {
  if (submission.platform != name_of(Platform::Plain) || earlier.platform == submission.platform)
    return;
  submission.name = earlier.name;
  submission.platform = earlier.platform;
  submission.late = earlier.late;
  submission.prefix = earlier.prefix;
  submission.submitted_at = earlier.submitted_at;
}

void keep_the_others(Submissions earlier_ones, const JobMaker& jobs, const Store& store,
                     const std::optional<Roster>& roster, Submissions& submissions,
                     Notices& notices) {
  const std::set<std::string> groups = group_folders(earlier_ones, roster);
  std::multimap<std::string, size_t> by_key;
  for (size_t i = 0; i < submissions.size(); ++i) by_key.emplace(key_of(submissions[i].id), i);
  for (PlannedSubmission& earlier : earlier_ones) {
    const auto [first, last] = by_key.equal_range(key_of(earlier.id));
    const auto same = std::find_if(first, last, [&](const auto& found) {
      return groups.count(earlier.id) == 0 ||
             submissions[found.second].platform == earlier.platform;
    });
    const std::string who = who_words(earlier.id, earlier.name);
    if (same == last) {
      add_notice(notices, Notice::Kind::SubmissionsKept, who);
      jobs.carry_over(earlier);
      submissions.push_back(std::move(earlier));
      continue;
    }
    PlannedSubmission& submission = submissions[same->second];
    inherit_origin(earlier, submission);
    if (earlier.key != submission.key && by_key.count(same->first) == 1 &&
        store.load_sources(earlier.key) != store.load_sources(submission.key))
      add_notice(notices, Notice::Kind::SubmissionsReplaced, who);
  }
}

void require_known_students(const ClassList& list, const SavedFile& adjustments) {
  for (const StudentAdjustment& stray : list.strays) {
    if (stray.file != adjustments.path) continue;
    throw Error("{}: no student has the id \"{}\". {}", stray.place, stray.id,
                list.roster ? "Use the ids of the roster, or a name exactly as the roster has it"
                            : "If they handed in nothing, give a --roster that lists them");
  }
}

// With the plan gone, a download of a few students must not take the place of the whole class.
void require_nobody_lost(const Store& store, const ClassList& list) {
  std::set<std::string> ids;
  for (const ClassMember& member : list.members) ids.insert(member.submission.id);
  for (const auto& [id, score] : store.reported_scores()) {
    if (ids.count(id) > 0) continue;
    throw Error(
        "{} is damaged, and the grade of {} would be lost. Run again with the whole download, and "
        "with the rubric, the roster and the adjustments",
        display_path(store.plan_file()), id);
  }
}

}  // namespace

PlannedWork plan_grading(const Lab& lab, const GradeRequest& request, const Store& store,
                         Plan& plan, Notices& notices) {
  const Rubric rubric = rubric_of(plan);
  const bool as_students_have_it =
      !rubric.has_own_seed && rubric.settings.rounds == 1 && rubric.settings.sizes.empty();
  plan.seed = rubric.settings.seed;
  plan.show_seed = rubric.show_seed.value_or(as_students_have_it);
  plan.compares_submissions = request.gradescope == nullptr;

  const JobMaker jobs(lab, store, job_for(plan, request, store));
  const bool has_no_earlier_plan = plan.submissions.empty();
  {
    const std::optional<Roster> roster = roster_of(plan);
    Submissions submissions = read_submissions(lab, request, jobs, store, roster, plan);
    keep_the_others(std::move(plan.submissions), jobs, store, roster, submissions, notices);
    plan.submissions = std::move(submissions);
  }
  if (request.gradescope != nullptr) {
    if (plan.submissions.size() != 1) throw Error("--gradescope is for one submission at a time");
    plan.submissions[0].submitted_at = request.gradescope->submitted_at;
    plan.submissions[0].due_at = request.gradescope->due_at;
  }
  ClassList list = class_list(plan);
  if (request.has_new_adjustments) require_known_students(list, plan.adjustments.back());
  if (has_no_earlier_plan) require_nobody_lost(store, list);

  PlannedWork work{std::move(list.members)};
  std::set<std::string> seen{""};
  for (const ClassMember& member : work.members) {
    const PlannedSubmission& submission = member.submission;
    if (!seen.insert(submission.key).second || store.is_done(submission.key)) continue;
    jobs.save_job(submission);
    work.pending.push_back(submission.key);
  }
  store.save(plan);
  return work;
}

}  // namespace warplab
