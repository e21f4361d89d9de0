// The commands that run kernels.
#include <random>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "course/progress.hpp"
#include "harness/gpu.hpp"
#include "lab/catalog.hpp"
#include "report/json.hpp"
#include "report/terminal.hpp"
#include "support/error.hpp"

namespace warplab {
namespace {

// Short enough to type.
uint64_t seed_for(const Options& options) {
  return options.seed ? *options.seed : std::random_device()() % 1'000'000;
}

CheckResult check_one(const Lab& lab, const Options& options, uint64_t seed) {
  const StatusLine status;
  CheckOptions how;
  how.seed = seed;
  if (!options.on.empty()) how.backend = options.on == "gpu" ? Backend::Gpu : Backend::Simulator;
  how.timed = !options.untimed;
  how.progress = [&](const std::string& work) { status.show(lab.name + ": " + work); };
  const fs::path file = options.file.empty() ? current_file(lab) : fs::path(options.file);
  CheckResult result = check(lab, load_source(file), how);
  try {
    record_check(lab, result);
  } catch (const Error& error) {
    result.notes.push_back(fmt::format("This result was not recorded: {}.", error.what()));
  }
  if (options.file.empty() && file == starter_file(lab) && options.lab != "all") {
    result.notes.push_back(fmt::format("This is the starter. `{}` makes a copy for you to edit.",
                                       command_text("start " + short_name(lab.name))));
  }
  return result;
}

}  // namespace

int check_command(const Options& options) {
  const bool all = options.lab == "all";
  if (all && !options.file.empty()) throw Error("--file goes with one lab, not with \"all\"");
  const Output output(options.json);
  const uint64_t seed = seed_for(options);
  std::vector<CheckResult> results;
  int exit_code = 0;
  for (const Lab* lab : find_labs(options.lab)) {
    results.push_back(check_one(*lab, options, seed));
    output.text(check_text(results.back(), output.style()) + (all ? "\n" : ""));
    exit_code = std::max(exit_code, exit_code_of(results.back().verdict));
  }
  output.json(all ? check_all_json(results) : check_json(results.front()));
  return exit_code;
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
      results.push_back(bench(*lab, seed_for(options), progress));
    }
    output.text(bench_text(results.back(), output.style()));
  }
  output.json(bench_json(gpu, results));
  return 0;
}

}  // namespace warplab
