#include <limits>

#include "course/trace/trace_session.hpp"
#include "course/trace/tracing.hpp"
#include "judge/execution/simulation.hpp"
#include "support/interrupt.hpp"

namespace warplab {
namespace {

void run_as_usual(const RunOptions& options, TraceResult& result) {
  const RunResult run = run_program(options);
  throw_if_interrupted();
  static_cast<Outcome&>(result) = run;
  result.diagnostics = run.diagnostics;
  result.warnings.clear();  // they are about host code
}

void run_with_tracer(const BuiltProgram& program, const RunOptions& options,
                     const TraceSession& session) {
  Command command{{program.executable.product.string()}, options.environment};
  command.arguments.insert(command.arguments.end(), options.arguments.begin(),
                           options.arguments.end());
  SimulatorSetup setup{program.debug_ptx};
  setup.trace_folder = session.folder();
  const Simulation simulation(setup, command);
  TimeBudget budget{options.host_seconds, [&] { return simulation.busy(); },
                    std::numeric_limits<double>::infinity()};
  Process(command).wait_for_end(budget);
  throw_if_interrupted();
}

}  // namespace

TraceResult trace_program(RunOptions options, const TraceChoice& choice,
                          const StatusCallback& progress) {
  options.capture = true;
  progress("compiling");
  const BuiltProgram program = build_program(options.sources);
  TraceResult result;
  TraceRequest request{choice};
  // Once the launch is chosen, the rest of the program does not matter, however long it takes.
  const bool runs_first = !choice.launch || !program.executable.ok();
  if (runs_first) {
    progress("looking for mistakes in the whole program (--launch 1 skips this)");
    run_as_usual(options, result);
    if (!program.executable.ok()) return result;
    if (const Finding* finding = finding_to_trace(result.findings)) request.finding = *finding;
    request.found_nothing = !request.finding;
  }
  progress("tracing");
  const TraceSession session(request);
  run_with_tracer(program, options, session);
  session.collect(result);
  if (!result.trace && !runs_first) run_as_usual(options, result);  // to say why there is none
  return result;
}

}  // namespace warplab
