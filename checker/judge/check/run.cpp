#include "judge/check/run.hpp"

#include <unistd.h>

#include <limits>

#include "judge/compile/libraries.hpp"
#include "judge/execution/simulation.hpp"

namespace warplab {
namespace {

void judge_program(RunResult& result, const SimulatorReport& report, const ProcessEnd& end) {
  static_cast<Outcome&>(result) = report.outcome();
  result.exit_code = end.exit_code;
  if (result.verdict == Verdict::Unsupported || result.verdict == Verdict::Timeout) return;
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
  setup.run_debug_build = options.sources.debug;
  Simulation simulation(setup, command);
  Process process(command);
  TimeBudget budget{options.host_seconds, [&] { return simulation.busy(); },
                    std::numeric_limits<double>::infinity()};
  const ProcessEnd end = process.wait_for_end(budget);
  SimulatorReport report = simulation.read();
  judge_program(result, report, end);
  result.explanation = explain(std::move(report.launches), options.profile, nullptr);
  result.explanation.at_floor &= result.verdict == Verdict::Correct;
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
