#include "instructor/grading/planner.hpp"

#include <set>

#include "instructor/grading/roster.hpp"
#include "instructor/intake/choice.hpp"
#include "judge/compile/lab_loader.hpp"
#include "judge/compile/tokens.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"
#include "support/toolchain.hpp"

namespace warplab {
namespace {

// All but the submission itself that could change what a check finds.
std::string conditions_of(const Lab& lab, const Job& job) {
  const CheckSettings& settings = job.settings;
  std::string text = fmt::format("{} {} {} {} {} {} {}\n", lab.name, settings.seed, settings.rounds,
                                 settings.memory_mb, settings.disk_mb, job.measured,
                                 toolchain().runtime.filename().string());
  if (settings.thorough) text += "thorough\n";
  for (const Shape size : settings.sizes) text += size.name() + "\n";
  std::vector<fs::path> files = lab_headers(lab);
  files.insert(files.end(),
               {starter_file(lab), reference_file(lab), tools_folder() / "warplab-instructor",
                tools_folder() / "warplab-runner", tools_folder() / "simulator/libcudart.so"});
  for (const fs::path& file : files)
    text += fs::exists(file) ? content_hash(read_file(file)) : "none";
  return text + lab_identity(lab);
}

std::string key_for(std::string conditions, const std::string& id, const Choice& choice) {
  conditions += content_hash(id) + content_hash(choice.main);
  for (const auto& [name, text] : choice.files)
    conditions += content_hash(name) + content_hash(text);
  return content_hash(conditions);
}

// By fingerprint.
std::map<std::string, std::string> published_files(const Lab& lab) {
  std::map<std::string, std::string> published{
      {fingerprint_of(read_file(starter_file(lab))), kTheStarter}};
  std::vector<fs::path> files = step_files(lab);
  for (const fs::path& file : other_solutions(lab)) files.push_back(file);
  if (fs::exists(reference_file(lab))) files.push_back(reference_file(lab));
  for (const fs::path& file : files)
    published.emplace(fingerprint_of(read_file(file)), file.lexically_relative(course_folder()));
  return published;
}

Job job_for(const Lab& lab, const GradeRequest& request, const Store& store) {
  Job job{lab.name,
          "",
          request.rubric.settings,
          request.rubric.scoring.basis == Basis::Measured,
          request.namespaces,
          request.rubric.readable};
  std::vector<fs::path> secret = request.secret;
  secret.insert(secret.end(),
                {request.submissions, request.roster, store.out(), course_folder(),
                 original_course_folder(), tools_folder(), cache_folder(), environment("HOME")});
  for (const fs::path& path : secret) {
    if (!path.empty()) job.secret.push_back(fs::absolute(path));
  }
  return job;
}

// Takes the names from the roster, which has them in full.
void read_roster(const GradeRequest& request, Plan& plan) {
  const std::string bytes = read_file(request.roster);
  const Roster roster(bytes, request.roster.string(), request.column, plan.lab);
  plan.roster = decode_text(bytes);
  plan.column = request.column;
  std::map<std::string, std::string> names;
  for (const Student& student : roster.students()) names[Roster::key_of(student.id)] = student.name;
  for (PlannedSubmission& submission : plan.submissions) {
    if (const std::string& name = names[Roster::key_of(submission.id)]; !name.empty())
      submission.name = name;
  }
}

}  // namespace

std::vector<std::string> plan_grading(const Lab& lab, const GradeRequest& request,
                                      const Store& store) {
  const TemporaryFolder spool;
  const Download download = read_download(request.submissions, spool.path(), store.out());
  if (download.submissions.empty()) {
    throw Error(
        "{} holds no submissions. Give a platform's download, or a folder with a folder or a .cu "
        "file for each student",
        request.submissions.string());
  }
  const Rubric& rubric = request.rubric;
  const bool as_students_have_it =
      !rubric.has_own_seed && rubric.settings.rounds == 1 && rubric.settings.sizes.empty();
  Plan plan{lab.name,
            rubric.scoring,
            rubric.settings.seed,
            rubric.show_seed.value_or(as_students_have_it),
            {},
            download.strays};
  for (const Submission& submission : download.submissions)
    plan.submissions.push_back({submission.id, submission.name, name_of(submission.platform)});
  if (!request.roster.empty()) read_roster(request, plan);

  Job job = job_for(lab, request, store);
  const std::string conditions = conditions_of(lab, job);
  const std::map<std::string, std::string> published = published_files(lab);
  std::vector<std::string> pending;
  for (size_t i = 0; i < plan.submissions.size(); ++i) {
    PlannedSubmission& submission = plan.submissions[i];
    const Choice choice = choose_kernel(lab, download.submissions[i]);
    submission.problem = choice.problem;
    if (!choice.problem.empty()) continue;
    submission.submitted_file = choice.submitted_file;
    submission.late = choice.late;
    submission.notes = choice.notes;
    submission.key = key_for(conditions, submission.id, choice);
    submission.main = job.main = choice.main;
    submission.fingerprint = fingerprint_of(choice.whole_text);
    if (const auto same = published.find(submission.fingerprint); same != published.end())
      submission.equals = same->second;
    store.save_sources(submission.key, choice.files);
    if (store.is_done(submission.key)) continue;
    store.forget_record(submission.key);
    store.save(submission.key, job);
    pending.push_back(submission.key);
  }
  store.save(plan);
  return pending;
}

}  // namespace warplab
