#include "instructor/grading/inputs.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "instructor/grading/rubric.hpp"
#include "instructor/grading/sheet.hpp"
#include "instructor/similarity/similarity.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

SavedFile saved_copy(const fs::path& file) {
  return {fs::absolute(file).lexically_normal(), read_instructor_file(file)};
}

// Release 5d0c7e7 kept the weights in the plan, and the rest of the rubric in each job.
Rubric released_rubric(const Plan& plan, const Store& store) {
  Rubric rubric{plan.scoring};
  if (plan.scoring.basis != Basis::Estimated) rubric.scoring.basis = Basis::Auto;
  for (const PlannedSubmission& submission : plan.submissions) {
    const std::optional<Job> job = store.find_job(submission.key);
    if (!job) continue;
    rubric.settings = job->settings;
    rubric.readable = job->readable;
    break;
  }
  rubric.settings.seed = plan.seed;
  rubric.has_own_seed = plan.seed != CheckSettings().seed;
  if (rubric.has_own_seed || !plan.show_seed) rubric.show_seed = plan.show_seed;
  return rubric;
}

// The copy is used, since the file itself may by now be for another lab.
void note_remembered(const std::string& option, const SavedFile& copy, Notices& notices) {
  add_notice(notices, Notice::Kind::Remembered,
             copy.path.empty() ? option : option + " " + display_path(copy.path));
  try {
    if (fs::is_regular_file(copy.path) && read_instructor_file(copy.path) != copy.text)
      add_notice(notices, Notice::Kind::FileChanged, option + " " + display_path(copy.path));
  } catch (const Error&) {
    return;  // the copy is all that is needed
  }
}

void take_rubric(const Lab& lab, const GivenInputs& given, Plan& plan, Notices& notices) {
  if (!given.rubric.empty()) {
    plan.rubric_file = saved_copy(given.rubric);
    plan.rubric = parse_rubric(plan.rubric_file.text, given.rubric.string(), lab);
    if (plan.rubric->has_own_seed) plan.seed_option.reset();
  } else if (!plan.rubric_file.path.empty()) {
    note_remembered("--rubric", plan.rubric_file, notices);
  }
  if (given.seed) {
    plan.seed_option = given.seed;
  } else if (plan.seed_option) {
    add_notice(notices, Notice::Kind::Remembered, "--seed");
  }
}

void take_roster(const GivenInputs& given, Plan& plan, Notices& notices) {
  plan.roster_is_remembered = given.roster.empty() && !plan.roster.empty();
  if (!given.roster.empty()) {
    SavedFile copy = saved_copy(given.roster);
    if (trim(copy.text).empty()) throw Error("{} is empty", given.roster.string());
    plan.roster_path = std::move(copy.path);
    plan.roster = std::move(copy.text);
  } else if (plan.roster_is_remembered) {
    note_remembered("--roster", {plan.roster_path, plan.roster}, notices);
  }
  if (!given.column.empty()) {
    if (plan.roster.empty())
      throw Error("--column names a column of the roster, so give --roster too");
    plan.column = given.column;
  } else if (!plan.column.empty()) {
    add_notice(notices, Notice::Kind::Remembered, "--column \"" + plan.column + "\"");
  }
}

// A file that is given again replaces its own copy, and any other adds to the earlier ones.
void take_adjustments(const GivenInputs& given, Plan& plan, Notices& notices) {
  std::vector<SavedFile>& files = plan.adjustments;
  const SavedFile copy = given.adjustments.empty() ? SavedFile() : saved_copy(given.adjustments);
  files.erase(std::remove_if(files.begin(), files.end(),
                             [&](const SavedFile& file) { return file.path == copy.path; }),
              files.end());
  for (const SavedFile& file : files) note_remembered("--adjust", file, notices);
  if (!given.adjustments.empty()) files.push_back(copy);
}

void take_past_terms(const GivenInputs& given, Plan& plan, Notices& notices) {
  if (given.past.empty()) {
    for (const std::string& path : plan.past)
      add_notice(notices, Notice::Kind::Remembered, "--past " + display_path(path));
    return;
  }
  require_readable_past(plan.lab, {given.past.begin(), given.past.end()});
  plan.past.clear();
  for (const std::string& path : given.past) plan.past.push_back(fs::absolute(path));
}

}  // namespace

Plan plan_with_inputs(const Lab& lab, const GivenInputs& given, const Store& store,
                      Notices& notices) {
  std::optional<Plan> earlier = store.plan();
  if (!earlier && fs::exists(store.plan_file())) add_notice(notices, Notice::Kind::PlanDamaged);
  const bool is_from_release = earlier && !earlier->rubric;
  Plan plan = std::move(earlier).value_or(Plan{lab.name});
  if (is_from_release) {
    plan.rubric = released_rubric(plan, store);
    // Whether the seed came from the rubric is not known, so a new rubric with none keeps it.
    if (plan.rubric->has_own_seed) plan.seed_option = plan.seed;
    if (given.rubric.empty()) add_notice(notices, Notice::Kind::Remembered, "the rubric");
  }
  if (!plan.rubric) plan.rubric.emplace();
  take_rubric(lab, given, plan, notices);
  take_roster(given, plan, notices);
  take_adjustments(given, plan, notices);
  take_past_terms(given, plan, notices);
  return plan;
}

Rubric rubric_of(const Plan& plan) {
  Rubric rubric = plan.rubric.value_or(Rubric());
  if (plan.seed_option) {
    rubric.settings.seed = *plan.seed_option;
    rubric.has_own_seed = true;
  }
  return rubric;
}

}  // namespace warplab
