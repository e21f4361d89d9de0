// The commands for pictures, experiments, slides and the course's own text.
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "harness/gpu.hpp"
#include "image/filter_photo.hpp"
#include "image/photo_file.hpp"
#include "lab/catalog.hpp"
#include "lessons/generated.hpp"
#include "lessons/slides.hpp"
#include "report/course_text.hpp"
#include "report/json.hpp"
#include "report/terminal.hpp"
#include "support/error.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

bool wants_gpu(const Options& options) {
  return options.on.empty() ? find_gpu().device.has_value() : options.on == "gpu";
}

}  // namespace

int image_command(const Options& options) {
  const Lab& lab = find_lab(options.lab);
  const Output output(options.json);
  if (!lab.photo_case) throw Error("{} does not work on pictures", lab.name);
  if (lower_case(fs::path(options.out).extension()) != ".png")
    throw Error("the result is a PNG, so give it a name that ends in .png, not {}", options.out);
  const Photo photo = read_photo(options.picture);
  if (fs::exists(options.out) && fs::equivalent(options.picture, options.out))
    throw Error("{} is the picture itself. Give the result another name", options.out);
  Filtered filtered;
  {
    const StatusLine status;
    status.show(lab.name + ": filtering " + photo.shape.name());
    filtered =
        filter_photo(lab, load_source(current_file(lab, options.file)), photo, wants_gpu(options));
  }
  if (filtered.photo) write_png(options.out, *filtered.photo);
  output.text(photo_text(filtered.result, filtered.photo ? options.out : "", output.style()));
  output.json(check_json(filtered.result));
  return exit_code_of(filtered.result.verdict);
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

int slides_command(const Options& options) {
  const Output output("");
  const fs::path folder =
      options.out.empty() ? course_folder() / "slides/built" : fs::path(options.out);
  const BuiltSlides built =
      build_slides(folder, [&](const std::string& work) { output.text(printable(work) + "\n"); });
  if (!built.note.empty()) output.text(built.note + "\n");
  return 0;
}

int docs_command(const Options& options) {
  const Output output("");
  const StatusLine status;
  std::map<fs::path, CheckResult> results;
  const Checker checker = [&](const Lab& lab, const fs::path& file) -> const CheckResult& {
    status.show("checking " + display_path(file));
    if (results.count(file) == 0) results[file] = check(lab, load_source(file), options_for_text());
    return results[file];
  };
  bool drifted = false;
  for (const auto& [file, text] : generate_course_text(checker)) {
    if (fs::exists(file) && read_file(file) == text) continue;
    drifted = true;
    if (!options.check_only) write_file(file, text);
    status.show("");
    output.text(fmt::format("{} {}\n", options.check_only ? "out of date:" : "rewrote",
                            printable(display_path(file))));
  }
  return drifted && options.check_only ? 1 : 0;
}

}  // namespace warplab
