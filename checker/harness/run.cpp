#include "harness/run.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <limits>

#include "compile/libraries.hpp"
#include "harness/simulation.hpp"

namespace warplab {
namespace {

void judge(RunResult& result, const Tidings& tidings, const Process& process, Process::Event event,
           const RunOptions& options) {
  static_cast<Outcome&>(result) = tidings.outcome();
  result.exit_code = process.exit_code();
  if (result.verdict == Verdict::Unsupported || result.verdict == Verdict::Timeout) return;
  if (result.exit_code != 0 || result.verdict != Verdict::Correct) {
    for (const Finding& finding : tidings.provisional) result.add(finding);
  }
  if (event == Process::Event::OutOfTime) {
    result.fail(Verdict::Timeout,
                fmt::format("Its host code was stopped after {} s. --host-seconds allows more.",
                            options.host_seconds));
  } else if (event == Process::Event::OutOfMemory) {
    result.fail(Verdict::Crashed,
                "It was stopped for using most of this machine's memory. Try smaller data.");
  } else if (tidings.stopped) {
    result.fail(Verdict::Crashed, tidings.why_stopped());
  } else if (result.exit_code != 0) {
    result.fail(Verdict::Crashed, fmt::format("The program {}.", process.ending()));
  }
}

}  // namespace

RunResult run_program(const RunOptions& options) {
  RunResult result;
  const BuiltProgram program = build_program(options.sources);
  result.diagnostics = program.executable.diagnostics;
  if (!program.executable.ok()) {
    result.verdict = Verdict::CompileError;
    const std::optional<LibraryUse> use =
        find_library_use(result.diagnostics, options.sources.files);
    return use ? RunResult{Tidings{{}, {}, Finding{"", use->file, use->line, use->what}}.outcome()}
               : result;
  }

  Command command{{program.executable.product.string()}, options.environment};
  command.arguments.insert(command.arguments.end(), options.arguments.begin(),
                           options.arguments.end());
  command.use_our_streams = !options.capture;
  command.memory_limit =
      static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE) / 4 * 3;
  Simulation simulation({program.debug_ptx, {}, true, options.sources.debug}, command);
  Process process(command);
  Allowance allowance{options.host_seconds, [&] { return simulation.busy(); },
                      std::numeric_limits<double>::infinity()};
  const Process::Event event = process.wait(allowance);
  Tidings tidings = simulation.read();
  judge(result, tidings, process, event, options);
  result.explanation = explain(std::move(tidings.launches), options.profile, nullptr);
  result.explanation.at_floor &= result.verdict == Verdict::Correct;
  result.profile = options.profile;
  result.printed = process.output();
  for (Finding& finding : result.findings) {
    if (finding.file.empty())
      finding = {finding.kind, options.sources.files[0].path, 1, finding.message};
  }
  return result;
}

}  // namespace warplab
