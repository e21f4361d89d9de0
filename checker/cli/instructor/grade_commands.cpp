// The commands that grade a class.
#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/instructor/commands.hpp"
#include "cli/student/output.hpp"
#include "instructor/grading/check_submission.hpp"
#include "instructor/grading/grade.hpp"
#include "instructor/grading/gradebook.hpp"
#include "instructor/grading/inputs.hpp"
#include "instructor/grading/planner.hpp"
#include "instructor/grading/rubric.hpp"
#include "instructor/grading/slurm.hpp"
#include "instructor/sandbox/sandbox.hpp"
#include "judge/compile/lab_loader.hpp"
#include "judge/execution/gpu.hpp"
#include "report/grades/class_data.hpp"
#include "report/grades/class_summary.hpp"
#include "report/grades/class_text.hpp"
#include "report/grades/gradescope_json.hpp"
#include "report/grades/score_words.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// A rerun goes on as the first run did, so that no score depends on the machine that it is rerun
// on. A cluster's login node says nothing of its GPUs, so with Slurm one must be asked for.
Basis settle_basis(const Scoring& scoring, Basis earlier, const Options& options) {
  const bool gpu_wanted = options.on == "gpu";
  Basis basis = scoring.basis;
  if (basis == Basis::Auto) {
    const bool has_gpu =
        earlier == Basis::Auto ? !options.slurm && find_gpu().device : earlier == Basis::Measured;
    const bool gpu = options.on.empty() ? scoring.speed > 0 && has_gpu : gpu_wanted;
    basis = gpu ? Basis::Measured : Basis::None;
  }
  if (!options.on.empty() && gpu_wanted != (basis == Basis::Measured))
    throw Error("--on {} contradicts speed.basis in the rubric", options.on);
  // A rerun may have nothing to check, and then needs no GPU.
  if (basis == Basis::Measured && earlier != basis && !options.slurm) require_gpu("measured speed");
  if (scoring.correctness + scoring.targets + (basis == Basis::None ? 0 : scoring.speed) == 0)
    throw Error("the rubric gives no weight to anything that can be graded here");
  return basis;
}

// With Slurm it is the nodes that count, and each task finds out for itself.
bool settle_namespaces(const Options& options, const Output& output) {
  if (options.weak_sandbox) {
    output.text(paragraph("The sandbox is not using namespaces. " + weak_confinement(), 0));
    return false;
  }
  if (const std::string why_not = options.slurm ? "" : why_no_namespaces(); !why_not.empty()) {
    throw Error(
        "submissions cannot be confined, since {}.\nTo go on without that, add --weak-sandbox. {}",
        why_not, weak_confinement());
  }
  return true;
}

void check_pending(const Store& store, const Plan& plan, const PlannedWork& work,
                   const Options& options, const Output& output) {
  std::map<std::string, const ClassMember*> members;
  for (const ClassMember& member : work.members) {
    if (!member.submission.key.empty() && member.partner.empty())
      members.emplace(member.submission.key, &member);
  }
  const std::vector<std::string>& keys = work.pending;
  output.text(fmt::format("{}: {} to check, {} checked already. {}\n",
                          counted(plan.submissions.size(), "submission"), keys.size(),
                          members.size() - keys.size(), basis_words(plan.scoring.basis)));
  size_t done = 0;
  const JobEnded ended = [&](const std::string& key) {
    const Grade grade = grade_of(*members.at(key), store.record(key), plan.scoring);
    output.text(progress_text(grade, plan, ++done, keys.size(), output.style()));
  };
  if (options.slurm) {
    Rubric rubric = rubric_of(plan);
    rubric.scoring = plan.scoring;
    run_on_slurm(
        store, keys, rubric, [&](const std::string& news) { output.text(news + "\n"); }, ended);
  } else {
    if (plan.scoring.basis == Basis::Measured && !keys.empty()) require_gpu("measured speed");
    run_jobs(store, keys, options.jobs.value_or(usual_workers()), ended);
  }
}

void plan_and_check(const Lab& lab, const Store& store, const GradeRequest& request,
                    const Options& options, const Output& output) {
  Notices notices;
  Plan plan = plan_with_inputs(
      lab,
      {options.rubric, options.roster, options.column, options.adjust, options.seed, options.past},
      store, notices);
  const Basis earlier = plan.scoring.basis;
  plan.scoring = rubric_of(plan).scoring;
  plan.scoring.basis = settle_basis(plan.scoring, earlier, options);
  plan.overwrite = options.overwrite;
  const PlannedWork work = plan_grading(lab, request, store, plan, notices);
  if (!notices.empty()) output.text(grading_notices_text(notices).substr(1) + "\n");
  check_pending(store, plan, work, options, output);
}

Gradebook grade_class(const GradescopeMetadata* gradescope, const Options& options,
                      const Output& output) {
  const Lab& lab = find_lab(options.lab);
  const Store store(options.out);
  if (std::error_code absent; fs::equivalent(store.out(), options.file, absent))
    throw Error("--out must not be the folder of submissions");
  const GradeRequest request{options.file, settle_namespaces(options, output),
                             !options.adjust.empty(), gradescope};
  claim_folder(store, lab.name, {options.file, options.roster, options.adjust, options.rubric});
  const FileLock only_us(store.lock("grade"), [&] {
    throw Error("another `grade` is at work in {}", display_path(store.out()));
  });
  const std::map<std::string, std::optional<double>> scores_before = store.reported_scores();
  plan_and_check(lab, store, request, options, output);

  Gradebook book = write_reports(store);
  Notices changes;
  for (const Grade& grade : book.grades) {
    const auto before = scores_before.find(grade.submission.id);
    if (before != scores_before.end() && before->second != grade.score)
      add_notice(changes, Notice::Kind::ScoresChanged, score_change_words(grade, before->second));
  }
  output.text(grading_notices_text(changes) + gradebook_text(book, store.out(), output.style()));
  if (!options.json.empty()) output.json(results_json(book));
  return book;
}

// Gradescope gives 0 if it finds no results, so there are valid ones from the start.
Gradebook grade_for_gradescope(const Options& options, const Output& output) {
  refuse_source_code("--gradescope", options.gradescope);
  const GradescopeMetadata metadata = read_gradescope_metadata(options.gradescope);
  GradescopeOptions shown;
  shown.earlier_score = metadata.earlier_score;
  const auto write_ungraded = [&](const std::string& reason) {
    write_file(options.gradescope, ungraded_gradescope_json(reason, shown));
  };
  try {
    shown.visibility = load_rubric(options.rubric, find_lab(options.lab)).gradescope_visibility;
    write_ungraded(ungraded_words(Ungraded::Unfinished));
    Gradebook book = grade_class(&metadata, options, output);
    shown.visibility = rubric_of(book.plan).gradescope_visibility;
    Grade grade = book.grades.at(0);
    grade.record = Store(options.out).record(grade.submission.key).value_or(Record());
    write_file(options.gradescope, gradescope_json(grade, book.plan, shown));
    return book;
  } catch (const Error& error) {
    write_ungraded(ungraded_words(Ungraded::CheckFailed) + error.what());
    throw;
  }
}

}  // namespace

int grade_command(const Options& options) {
  const Output output(options.json);
  const Gradebook book = options.gradescope.empty() ? grade_class(nullptr, options, output)
                                                    : grade_for_gradescope(options, output);
  return book.ungraded() == 0 ? 0 : 2;
}

int grade_one_command(const Options& options) {
  check_submission(Store(options.out), options.job);
  return 0;
}

int grade_task_command(const Options& options) {
  const Store store(options.out);
  // Where Slurm does not bind a task to its cores, all of the node's would seem to be ours.
  const int granted = std::max(
      1, static_cast<int>(std::strtol(environment("SLURM_CPUS_PER_TASK").c_str(), nullptr, 10)));
  run_jobs(store, keys_of_this_task(store, options.job), std::min(granted, usual_workers()),
           [](const std::string&) {});
  return 0;
}

int grade_reports_command(const Options& options) {
  write_reports(Store(options.out));
  return 0;
}

}  // namespace warplab
