#include "course/student/experiments.hpp"

#include "judge/check/run.hpp"
#include "judge/compile/gpu_target.hpp"
#include "judge/execution/gpu.hpp"
#include "model/lab/catalog.hpp"
#include "support/error.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

std::string first_sentence(const fs::path& file) {
  std::string comment;
  for (const std::string& line : split(read_file(file), '\n')) {
    if (!starts_with(line, "//")) break;
    comment += line.substr(2);
  }
  return std::string(trim(comment.substr(0, (comment + " ").find(". ") + 1)));
}

std::string run_on_gpu(const Experiment& experiment) {
  const std::string target = gpu_target_flag(require_gpu("--on gpu").capability);
  BuildResult built =
      compile(load_source(experiment.file), {{"-c", "-O2", target}, {course_folder() / "common"}});
  if (built.ok()) built = link({built.product}, {});
  const ProcessResult finished = run_to_end({{built.required(experiment.file).string()}}, 300);
  if (!finished.succeeded())
    throw Error("the experiment {} failed: {}", experiment.name, finished.output);
  return finished.output;
}

}  // namespace

std::vector<Experiment> all_experiments() {
  std::vector<Experiment> experiments;
  for (const std::string& lab : lab_names()) {
    for (const fs::path& file : files_in(solution_folder(lab) / "experiments", ".cu"))
      experiments.push_back({file.stem(), lab, first_sentence(file), file});
  }
  return experiments;
}

std::vector<Experiment> find_experiments(const std::string& word) {
  std::vector<Experiment> found;
  std::vector<std::string> names;
  for (const Experiment& experiment : all_experiments()) {
    names.push_back(experiment.name);
    if (word == "all" || word == experiment.name || word == experiment.lab ||
        word == short_name(experiment.lab))
      found.push_back(experiment);
  }
  if (names.empty())
    throw Error("this edition has no experiments, because they are part of the solutions");
  if (found.empty())
    throw Error("there is no experiment \"{}\". The experiments are: {}", word, join(names, ", "));
  return found;
}

std::string run_experiment(const Experiment& experiment, bool on_gpu) {
  if (on_gpu) return run_on_gpu(experiment);
  RunOptions options{{{load_source(experiment.file)}}};
  options.capture = true;
  const RunResult result = run_program(options);
  if (result.verdict == Verdict::Correct) return result.printed;
  throw Error("the experiment {} got the verdict \"{}\". To see why, run `lab run {}`",
              experiment.name, name_of(result.verdict), display_path(experiment.file));
}

}  // namespace warplab
