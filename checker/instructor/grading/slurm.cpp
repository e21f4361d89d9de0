#include "instructor/grading/slurm.hpp"

#include <algorithm>
#include <set>

#include "instructor/grading/slurm_options.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/paths.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

using Words = std::vector<std::string>;

constexpr size_t kMostTasks = 1000;  // MaxArraySize is 1001 by default

// Paths and names reach a task as arguments, and never as part of a script.
constexpr const char* kScript = "#!/bin/sh\nexec \"$@\"\n";

fs::path slurm_folder(const Store& store) { return store.work() / "slurm"; }

// Slurm expands each "%" in the whole path, the working folder's too, and drops backslashes.
std::string log_option(const Store& store, const std::string& pattern) {
  const std::string folder = slurm_folder(store);
  return "--output=" +
         (contains(folder, "\\") ? "/dev/null" : replace_all(folder, "%", "%%") + "/" + pattern);
}

struct SbatchOptions {
  Words defaults;  // the rubric's options may replace these
  Words required;
};

// Where an option is given twice, sbatch takes the later one. Both jobs ask for the same resources,
// since a partition or QOS may refuse every job that has no GPU.
Command sbatch(const Store& store, const Rubric& rubric, const SbatchOptions& ours,
               const Words& arguments) {
  const Words theirs =
      with_resources(rubric.slurm.options, rubric.scoring.basis == Basis::Measured);
  Words options = ours.defaults;
  options.insert(options.begin(), {"sbatch", "--parsable", "--export=ALL", "--open-mode=append",
                                   "--chdir=" + slurm_folder(store).string()});
  options.insert(options.end(), theirs.begin(), theirs.end());
  options.insert(options.end(), ours.required.begin(), ours.required.end());
  options.insert(options.end(),
                 {slurm_folder(store) / "run.sh", tools_folder() / "warplab-instructor"});
  options.insert(options.end(), arguments.begin(), arguments.end());
  return {options, {{"WARPLAB_COURSE", course_folder()}}};
}

// "123", or "123;cluster", among any warnings.
std::string job_number_in(const std::string& output) {
  for (const std::string& line : split(output, '\n')) {
    std::string number = line.substr(0, line.find(';'));
    if (!number.empty() && number.find_first_not_of("0123456789") == std::string::npos)
      return number;
  }
  return "";
}

// Writes one line of keys per task, and returns the batch's name.
std::string write_batch(const Store& store, const Words& keys, size_t per_task) {
  std::string text;
  for (size_t i = 0; i < keys.size(); ++i)
    text += keys[i] + ((i + 1) % per_task == 0 || i + 1 == keys.size() ? "\n" : " ");
  std::string batch = content_hash(text);
  write_file(slurm_folder(store) / batch, text);
  write_file(slurm_folder(store) / "run.sh", kScript);
  return batch;
}

std::string submit_array(const Store& store, const Words& keys, const Rubric& rubric) {
  const SlurmSettings& slurm = rubric.slurm;
  const size_t per_task = std::max<size_t>(slurm.per_task, (keys.size() - 1) / kMostTasks + 1);
  const std::string batch = write_batch(store, keys, per_task);
  const SbatchOptions options{
      {"--job-name=warplab", "--requeue", log_option(store, "task-%A-%a.log")},
      {fmt::format("--array=0-{}%{}", (keys.size() - 1) / per_task, slurm.at_once)}};
  const ProcessResult finished =
      run_to_end(sbatch(store, rubric, options, {"grade-task", store.out(), batch}), 300);
  std::string number = job_number_in(finished.output);
  if (!finished.succeeded() || number.empty())
    throw Error(
        "Slurm refused the job array. You can set its options with slurm.options in the "
        "rubric.\n{}",
        trim(finished.output));
  return number;
}

}  // namespace

void run_on_slurm(const Store& store, const Words& keys, const Rubric& rubric,
                  const std::function<void(const std::string&)>& say, const JobEnded& ended) {
  if (keys.empty()) return;
  if (!find_program("sbatch"))
    throw Error("--slurm needs Slurm's sbatch, which is not on the PATH");
  const std::string array = submit_array(store, keys, rubric);
  say("Submitted job array " + array +
      " to Slurm. If you lose your connection, the reports will still be written.");

  const std::string collector_name = "warplab-reports-" + array;
  const auto cancel = [&] {
    // We may have been interrupted, so these are not waited for in the usual way.
    forget_interrupt();
    run_to_end({{"scancel", "--name=" + collector_name}}, 60);
    run_to_end({{"scancel", array}}, 60);
  };
  // `sbatch --wait` asks ever more rarely, and progress is read from the records.
  const SbatchOptions options{
      {log_option(store, "reports-%j.log")},
      {"--wait", "--job-name=" + collector_name, "--dependency=afterany:" + array}};
  Process collector(sbatch(store, rubric, options, {"grade-reports", store.out()}));
  std::set<std::string> waiting(keys.begin(), keys.end());
  try {
    for (bool over = false; !over;) {
      over = collector.ends_within(2);
      for (auto key = waiting.begin(); key != waiting.end();) {
        const bool recorded = store.record(*key).has_value();
        if (recorded) ended(*key);
        key = recorded ? waiting.erase(key) : std::next(key);
      }
    }
  } catch (const Interrupted& interrupted) {
    if (interrupted.signal == SIGINT) cancel();
    throw;
  }
  if (job_number_in(collector.output()).empty()) {
    cancel();
    throw Error("Slurm refused the job that writes the reports.\n{}", trim(collector.output()));
  }
}

Words keys_of_this_task(const Store& store, const std::string& batch) {
  const Words tasks = split(read_file(slurm_folder(store) / batch), '\n');
  const std::string index = environment("SLURM_ARRAY_TASK_ID");
  if (index.empty())
    throw Error("only the tasks that `grade --slurm` submits can run this command");
  return split(tasks.at(std::stoul(index)), ' ');
}

}  // namespace warplab
