#include "judge/check/run.hpp"

#include <unistd.h>

#include <chrono>
#include <limits>
#include <utility>

#include "judge/causes/host_causes.hpp"
#include "judge/compile/libraries.hpp"
#include "judge/execution/simulation.hpp"
#include "support/interrupt.hpp"

namespace warplab {
namespace {

// Passes on what a run reports while it goes on. A short run says nothing until its end.
class LiveReport {
 public:
  explicit LiveReport(const RunOptions& options) : options_(options) {}

  void update(const SimulatorReport& report) {
    constexpr double kQuietSeconds = 2;
    constexpr double kSecondsBetweenLines = 5;
    const double seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    if (seconds < kQuietSeconds || !options_.on_finding) return;
    for (const std::vector<Finding>* list : {&report.findings, &report.early}) {
      for (const Finding& finding : *list) {
        if (is_among(told_, finding)) continue;
        options_.on_finding(told_.emplace_back(finding));
      }
    }
    if (!report.progress || seconds < next_line_) return;
    // While only the host's code runs, there is nothing new to say.
    const std::pair now{report.progress->launch, report.progress->blocks_started};
    if (std::exchange(last_progress_, now) == now) return;
    options_.on_progress(*report.progress, seconds);
    next_line_ = seconds + std::max(kSecondsBetweenLines, seconds / 8);
  }

  static bool is_among(const std::vector<Finding>& findings, const Finding& finding) {
    return std::any_of(findings.begin(), findings.end(),
                       [&](const Finding& other) { return finding.repeats(other); });
  }

 private:
  const RunOptions& options_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::vector<Finding> told_;
  std::pair<uint64_t, uint64_t> last_progress_;
  double next_line_ = 0;
};

void judge_interrupted_program(RunResult& result, const SimulatorReport& report, int signal) {
  static_cast<Outcome&>(result) = report.outcome();
  for (const Finding& finding : report.early) {
    if (!LiveReport::is_among(result.findings, finding)) result.add(finding);
  }
  result.fail(Verdict::Timeout, {problem::StoppedByUser{signal}});
}

void judge_program(RunResult& result, const SimulatorReport& report, const ProcessEnd& end) {
  static_cast<Outcome&>(result) = report.outcome();
  result.exit_code = end.exit_code;
  if (result.verdict == Verdict::Unsupported || result.verdict == Verdict::Timeout) return;
  // A program that gives up early has no reason to free its memory.
  const auto is_leak = [](const Warning& one) {
    return std::holds_alternative<warning::Leak>(one.details);
  };
  std::vector<Warning>& warnings = result.warnings;
  if (end.exit_code != 0)
    warnings.erase(std::remove_if(warnings.begin(), warnings.end(), is_leak), warnings.end());
  if (end.exit_code != 0 || result.verdict != Verdict::Correct) {
    for (const Finding& finding : report.provisional) result.add(finding);
  }
  if (report.stopped && end.cause == ProcessEnd::Cause::Exited) {
    result.fail(Verdict::Crashed, {*report.stopped});
  } else if (end.exit_code != 0) {
    result.fail(end.cause == ProcessEnd::Cause::OutOfTime ? Verdict::Timeout : Verdict::Crashed,
                {problem::ProcessEnded{Activity::WholeProgram, end}});
  }
}

}  // namespace

RunResult run_program(const RunOptions& options) {
  RunResult result;
  const BuiltProgram program = build_program(options.sources);
  if (!program.executable.ok()) {
    const Diagnostics& diagnostics = program.executable.diagnostics;
    if (const auto use = find_library_use(diagnostics.output, options.sources.files)) {
      result.fail(Verdict::Unsupported, {*use});
    } else {
      result.verdict = Verdict::CompileError;
      result.diagnostics = diagnostics;
    }
    return result;
  }
  result.diagnostics = program.executable.diagnostics;

  Command command{{program.executable.product.string()}, options.environment};
  command.arguments.insert(command.arguments.end(), options.arguments.begin(),
                           options.arguments.end());
  command.use_our_streams = !options.capture;
  command.memory_limit =
      static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE) / 4 * 3;
  SimulatorSetup setup{program.debug_ptx};
  setup.count = true;
  setup.profile = device_profile_json(options.profile);
  setup.run_debug_build = options.sources.debug;
  Simulation simulation(setup, command);
  Process process(command);
  TimeBudget budget{options.host_seconds, [&] { return simulation.busy(); },
                    std::numeric_limits<double>::infinity()};
  SimulatorReport report;
  LiveReport live(options);
  budget.while_waiting = [&] {
    simulation.read_into(report);
    live.update(report);
  };
  try {
    const ProcessEnd end = process.wait_for_end(budget);
    throw_if_interrupted();  // at a terminal, the program gets the signal too
    simulation.read_into(report);
    judge_program(result, report, end);
  } catch (const Interrupted& interrupted) {
    simulation.read_into(report);
    judge_interrupted_program(result, report, interrupted.signal);
  }
  result.explanation = explain(std::move(report.launches), options.profile, nullptr);
  result.explanation.at_floor &= result.verdict == Verdict::Correct;
  result.timeline = std::move(report.timeline);
  add_host_causes(result.explanation, result.timeline, options.profile);
  result.profile = options.profile;
  result.printed = process.output();
  for (Finding& finding : result.findings) {
    if (!finding.file.empty()) continue;
    finding.file = options.sources.files[0].path;
    finding.line = 1;
  }
  return result;
}

}  // namespace warplab
