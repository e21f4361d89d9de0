// The commands that look after the student's files, progress and set-up.
#include <fmt/format.h>
#include <algorithm>

#include "cli/student/commands.hpp"
#include "cli/student/output.hpp"
#include "course/student/doctor.hpp"
#include "course/student/experiments.hpp"
#include "course/student/new_lab.hpp"
#include "course/student/progress.hpp"
#include "course/student/workspace.hpp"
#include "instructor/sandbox/sandbox.hpp"
#include "judge/execution/gpu.hpp"
#include "report/json/json.hpp"
#include "report/text/course_text.hpp"

namespace warplab {

int start_command(const Options& options) {
  const Output output("");
  for (const std::string& lab : find_lab_names(options.lab)) {
    output.text(start_text(lab, start_lab(lab)));
  }
  return 0;
}

int reset_command(const Options& options) {
  const std::string lab = find_lab_name(options.lab);
  Output("").text(reset_text(lab, reset_lab(lab)));
  return 0;
}

int list_command(const Options& options) {
  const Output output(options.json);
  const std::vector<LabStatus> statuses = all_lab_statuses();
  output.text(list_text(statuses, output.style()));
  output.json(list_json(statuses));
  return 0;
}

int next_command(const Options& options) {
  const Output output(options.json);
  const std::vector<LabStatus> statuses = all_lab_statuses();
  output.text(list_text(statuses, output.style()) + "\n");
  const LabStatus* next = first_unfinished(statuses);
  if (next == nullptr) {
    output.json(list_json(statuses));
    return 0;
  }
  Options chosen = options;
  chosen.lab = next->lab;
  return check_command(chosen);
}

int new_command(const Options& options) {
  Output("").text(new_lab_text(make_lab(options.lab)));
  return 0;
}

int doctor_command(const Options& options) {
  const Output output(options.json);
  const std::vector<Diagnosis> all = diagnose_setup(why_no_namespaces);
  output.text(doctor_text(all, output.style()));
  output.json(doctor_json(all));
  const auto broken = [](const Diagnosis& part) { return part.required && !part.ok; };
  return std::any_of(all.begin(), all.end(), broken) ? 2 : 0;
}

int init_command(const Options& options) {
  make_workspace(options.out);
  Output("").text(fmt::format(
      "The labs are now in {}. Go to that folder, read README.md, and then run: warplab start 0\n",
      printable(options.out)));
  return 0;
}

bool wants_gpu(const Options& options) {
  return options.on.empty() ? find_gpu().device.has_value() : options.on == "gpu";
}

int experiment_command(const Options& options) {
  const Output output(options.json);
  if (options.lab.empty()) {
    for (const Experiment& experiment : all_experiments())
      output.text(fmt::format("{}\n{}", output.style().bold(experiment.name),
                              paragraph(experiment.question, 2)));
    return 0;
  }
  const std::string gpu = wants_gpu(options) ? require_gpu("--on gpu").name : "";
  std::vector<std::pair<std::string, std::string>> tables;
  for (const Experiment& experiment : find_experiments(options.lab)) {
    {
      const StatusLine status;
      status.show("running " + experiment.name);
      tables.emplace_back(experiment.name, run_experiment(experiment, !gpu.empty()));
    }
    output.text(experiment_text(experiment, tables.back().second, gpu, output.style()));
  }
  output.json(experiments_json(gpu, tables));
  return 0;
}

}  // namespace warplab
