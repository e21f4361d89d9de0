// The commands that run kernels.
#include <algorithm>
#include <functional>
#include <optional>
#include <random>

#include "cli/student/checking.hpp"
#include "cli/student/commands.hpp"
#include "cli/student/output.hpp"
#include "course/student/hints.hpp"
#include "course/student/history.hpp"
#include "course/student/progress.hpp"
#include "course/student/watch.hpp"
#include "course/student/workspace.hpp"
#include "judge/check/baseline_estimates.hpp"
#include "judge/check/check.hpp"
#include "judge/compile/lab_loader.hpp"
#include "judge/execution/gpu.hpp"
#include "judge/timing/calibrate.hpp"
#include "report/json/json.hpp"
#include "report/text/course_text.hpp"
#include "report/text/speed_text.hpp"
#include "report/text/terminal.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"

namespace warplab {
namespace {

// Short enough to type.
uint64_t given_or_new_seed(const Options& options) {
  return options.seed ? *options.seed : std::random_device()() % 1'000'000;
}

std::optional<uint64_t> seed_to_reuse(const Lab& lab, const Options& options) {
  if (options.seed) return std::nullopt;
  try {
    return kept_seed(lab, current_file(lab, options.file));
  } catch (const Error&) {
    return std::nullopt;  // the check goes on, and says what is wrong when it records its own seed
  }
}

// A check stands even if its history cannot be kept.
void update_history(CheckResult& result, const std::function<void()>& update) {
  try {
    update();
  } catch (const Error& error) {
    result.notes.emplace_back(note::NoHistory{error.what()});
  }
}

// `hint` and `explain` check too, but they leave the previous check as it is.
CheckResult check_and_compare(const Lab& lab, const Options& options, const CheckOptions& how) {
  CheckResult result = check_one(lab, options, how);
  update_history(result, [&] { result.since_previous = compare_with_previous(lab, result); });
  return result;
}

// The one that was named, or else the first that is started and unfinished, or just unfinished.
const Lab& current_lab(const Options& options) {
  if (!options.lab.empty()) return find_lab(options.lab);
  const std::vector<LabStatus> statuses = all_lab_statuses();
  for (const LabStatus& status : statuses) {
    if (status.started && !status.complete) return find_lab(status.lab);
  }
  const LabStatus* next = first_unfinished(statuses);
  if (next == nullptr) throw Error("every lab is complete. Name the lab that you want");
  return find_lab(next->lab);
}

}  // namespace

uint64_t seed_for(const Lab& lab, const Options& options) {
  return seed_to_reuse(lab, options).value_or(given_or_new_seed(options));
}

CheckOptions check_options(const Options& options) {
  CheckOptions how;
  how.seed = given_or_new_seed(options);
  if (!options.on.empty()) how.backend = options.on == "gpu" ? Backend::Gpu : Backend::Simulator;
  how.timed = !options.untimed;
  how.thorough = options.thorough;
  how.only_case = options.case_number;
  how.profile = load_device_profile(options.profile);
  return how;
}

CheckResult check_one(const Lab& lab, const Options& options, CheckOptions how) {
  const StatusLine status;

  how.progress = [&](const std::string& work) { status.show(lab.name + ": " + work); };
  const fs::path file = current_file(lab, options.file);
  const std::optional<uint64_t> kept = seed_to_reuse(lab, options);
  how.seed = kept.value_or(how.seed);
  CheckResult result = check(lab, load_source(file), how);
  if (kept && result.failed_cases() > 0) result.notes.emplace_back(note::Simple::SeedIsKept);
  update_history(result, [&] { remember_seed(lab, result); });
  try {
    if (!how.explain_wrong) record_check(lab, result);
  } catch (const Error& error) {
    result.notes.emplace_back(note::NotRecorded{error.what()});
  }
  if (options.file.empty() && file == starter_file(lab) && options.lab != "all") {
    result.notes.emplace_back(note::CheckedTheStarter{lab.name});
  }
  return result;
}

int check_command(const Options& options) {
  const bool all = options.lab == "all";
  if (all && (!options.file.empty() || options.case_number))
    throw Error("{} works with only one lab, and not with \"all\"",
                options.case_number ? "--case" : "--file");
  const Output output(options.json);
  const CheckOptions how = check_options(options);
  std::vector<CheckResult> results;
  int exit_code = 0;
  for (const Lab* lab : find_labs(options.lab)) {
    results.push_back(check_and_compare(*lab, options, how));
    output.text(check_text(results.back(), output.style()) + (all ? "\n" : ""));
    exit_code = std::max(exit_code, exit_code_of(results.back().verdict));
  }
  output.json(all ? check_all_json(results) : check_json(results.front()));
  return exit_code;
}

int hint_command(const Options& options) {
  const Lab& lab = current_lab(options);
  const Output output("");
  const CheckResult result = check_one(lab, options, check_options(options));
  const std::optional<HintTopic> topic = topic_for(lab, result);
  size_t level = options.level.value_or(1);
  if (topic && !options.level) level = record_hint(lab, topic->key);
  output.text(
      hint_text(result, topic, topic ? std::min(level, topic->levels.size()) : 0, output.style()));
  return 0;
}

int watch_command(const Options& options) {
  const Lab& lab = current_lab(options);
  const Output output(options.json);
  if (options.file.empty()) start_lab(lab);
  const fs::path file = options.file.empty() ? student_file(lab) : fs::path(options.file);
  load_source(file);  // a wrong name is an error now, and later only a save in progress
  for (Watcher watcher(file);; watcher.wait_for_change()) {
    std::string text;
    try {
      const CheckResult result = check_and_compare(lab, options, check_options(options));
      text = check_text(result, output.style());
      output.json(check_json(result));
    } catch (const Error& error) {
      text = "lab: " + printable(error.what()) + "\n";
    }
    output.text(
        fmt::format("{}{}\nWatching {}. Save it to check it again, or press Ctrl-C to stop.\n",
                    StatusLine::is_terminal(stdout) ? "\x1b[H\x1b[2J" : "", text,
                    printable(display_path(file))));
  }
}

int warm_up_command(const Options& /*options*/) {
  const StatusLine status;
  status.show("estimating the starters and references");
  const std::vector<const Lab*> labs = find_labs("all");
  parallel_for(
      2 * labs.size(),
      [&](size_t i) {
        const Lab& lab = *labs[i / 2];
        sample_course_kernel(lab, i % 2 == 0 ? starter_file(lab) : reference_file(lab));
      },
      std::min(core_count(), 4));
  return 0;
}

int calibrate_command(const Options& options) {
  const Output output(options.json);
  refuse_source_code("--out", options.out);
  const DeviceProfile device = calibrate();
  const fs::path file = options.out.empty() ? usual_profile_file(device) : fs::path(options.out);
  write_file(file, device_profile_json(device));
  output.text(calibration_text(device, file));
  output.json(device_profile_json(device));
  return 0;
}

int bench_command(const Options& options) {
  const std::vector<const Lab*> labs = find_labs(options.lab.empty() ? "all" : options.lab);
  const Output output(options.json);
  const std::string gpu = require_gpu("bench").name;
  output.text(gpu + "\n\n");
  std::vector<BenchResult> results;
  for (const Lab* lab : labs) {
    {
      const StatusLine status;
      const auto progress = [&](const std::string& work) { status.show(lab->name + ": " + work); };
      results.push_back(bench(*lab, given_or_new_seed(options), progress));
    }
    output.text(bench_text(results.back(), output.style()));
  }
  output.json(bench_json(gpu, results));
  return 0;
}

}  // namespace warplab
