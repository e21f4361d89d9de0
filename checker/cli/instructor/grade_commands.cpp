// The commands that grade a class.
#include <algorithm>

#include "cli/instructor/commands.hpp"
#include "cli/student/output.hpp"
#include "instructor/grading/check_submission.hpp"
#include "instructor/grading/gradebook.hpp"
#include "instructor/grading/planner.hpp"
#include "instructor/grading/rubric.hpp"
#include "instructor/grading/slurm.hpp"
#include "instructor/sandbox/sandbox.hpp"
#include "judge/compile/lab_loader.hpp"
#include "judge/execution/gpu.hpp"
#include "report/grades/class_data.hpp"
#include "report/grades/class_text.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// A cluster's login node says nothing of its GPUs, so with Slurm one must be asked for.
Basis settle_basis(const Scoring& scoring, const Options& options) {
  const bool gpu_wanted = options.on == "gpu";
  Basis basis = scoring.basis;
  if (basis == Basis::Auto) {
    const bool gpu =
        options.on.empty() ? scoring.speed > 0 && !options.slurm && find_gpu().device : gpu_wanted;
    basis = gpu ? Basis::Measured : Basis::None;
  }
  if (!options.on.empty() && gpu_wanted != (basis == Basis::Measured))
    throw Error("--on {} goes against the rubric's speed.basis", options.on);
  if (basis == Basis::Measured && !options.slurm) require_gpu("measured speed");
  if (scoring.correctness + scoring.targets + (basis == Basis::None ? 0 : scoring.speed) == 0)
    throw Error("the rubric gives no weight to anything that can be graded here");
  return basis;
}

// With Slurm it is the nodes that count, and each task finds out for itself.
bool settle_namespaces(const Options& options, const Output& output) {
  if (options.weak_sandbox) {
    output.text(paragraph("There are no namespaces. " + weak_confinement(), 0));
    return false;
  }
  if (const std::string why_not = options.slurm ? "" : why_no_namespaces(); !why_not.empty()) {
    throw Error(
        "submissions cannot be confined, since {}.\nTo go on without that, add --weak-sandbox. {}",
        why_not, weak_confinement());
  }
  return true;
}

GradeRequest request_for(const Lab& lab, const Options& options, const Output& output) {
  GradeRequest request{options.file, load_rubric(options.rubric, lab), options.roster,
                       options.column};
  if (options.roster.empty() && !options.column.empty()) throw Error("--column goes with --roster");
  if (options.seed) {
    request.rubric.settings.seed = *options.seed;
    request.rubric.has_own_seed = true;
  }
  request.rubric.scoring.basis = settle_basis(request.rubric.scoring, options);
  request.namespaces = settle_namespaces(options, output);
  request.secret = {options.rubric};
  return request;
}

void check_pending(const Store& store, const std::vector<std::string>& keys, const Rubric& rubric,
                   const Options& options, const Output& output) {
  const Plan plan = store.plan().value_or(Plan());
  std::map<std::string, const PlannedSubmission*> submissions;
  for (const PlannedSubmission& submission : plan.submissions) {
    if (!submission.key.empty()) submissions[submission.key] = &submission;
  }
  output.text(fmt::format("{}: {} to check, {} checked already. {}\n",
                          counted(plan.submissions.size(), "submission"), keys.size(),
                          submissions.size() - keys.size(), basis_words(plan.scoring.basis)));
  size_t done = 0;
  const JobEnded ended = [&](const std::string& key) {
    const Grade grade = grade_of(*submissions.at(key), store.record(key), plan.scoring);
    output.text(progress_text(grade, plan, ++done, keys.size(), output.style()));
  };
  if (options.slurm) {
    run_on_slurm(
        store, keys, rubric, [&](const std::string& news) { output.text(news + "\n"); }, ended);
  } else {
    run_jobs(store, keys, options.jobs.value_or(usual_workers()), ended);
  }
}

}  // namespace

int grade_command(const Options& options) {
  const Lab& lab = find_lab(options.lab);
  const Output output(options.json);
  refuse_source_code("--gradescope", options.gradescope);
  const GradeRequest request = request_for(lab, options, output);
  const Store store(options.out);
  if (std::error_code absent; fs::equivalent(store.out(), request.submissions, absent))
    throw Error("--out must not be the folder of submissions");
  claim_folder(store, lab.name, request.roster);
  const FileLock only_us(store.lock("grade"), [&] {
    throw Error("another `grade` is at work in {}", display_path(store.out()));
  });
  check_pending(store, plan_grading(lab, request, store), request.rubric, options, output);

  const Gradebook book = write_reports(store);
  output.text(gradebook_text(book, store.out(), output.style()));
  output.json(results_json(book));
  if (!options.gradescope.empty()) {
    if (book.grades.size() != 1) throw Error("--gradescope is for one submission at a time");
    const PlannedSubmission& submission = book.grades[0].submission;
    write_file(
        options.gradescope,
        gradescope_json(grade_of(submission, store.record(submission.key), book.plan.scoring),
                        book.plan));
  }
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
