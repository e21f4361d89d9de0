#include "simulator/runtime/execution.hpp"

#include "simulator/checks/races.hpp"
#include "simulator/runtime/report.hpp"

namespace warplab::sim {
namespace {

// So that a wrong value in a lab's output can be traced to the line that stored it.
void remember_stores(Launch& launch, const std::shared_ptr<GlobalShadow>& shadow) {
  for (const auto& entry : launch.journal().directories()) {
    Region* region = entry.first;
    if (region->pitch == 0) continue;
    region->last_store = [shadow, region, &program = launch.program()](uint64_t offset) {
      return program.sites[shadow->last_store(*region, offset)];
    };
  }
}

void end_with(Context& context, const Program& program, const Fault& fault) {
  const SourceLine& place = program.sites[fault.site != 0 ? fault.site : program.kernel_site];
  if (fault.cause == Fault::Endless || fault.cause == Fault::Unsupported) {
    context.synchronise();
    if (fault.cause == Fault::Endless) give_up();
    report_unsupported(fault.what, place);
  }
  if (fault.cause == Fault::Assert) std::fputs(fault.what.c_str(), stderr);
  if (fault.cause == Fault::Assert || fault.cause == Fault::Trap) {
    report_place("stopped", place,
                 fmt::format("The kernel {} stopped at {}", program.name,
                             fault.cause == Fault::Trap ? "a trap" : "a failed assert"));
  }
  constexpr std::array kErrors{cudaErrorIllegalAddress, cudaErrorMisalignedAddress,
                               cudaErrorInvalidPc, cudaErrorAssert, cudaErrorLaunchFailure};
  context.fault = kErrors.at(fault.cause);
}

struct Run {
  std::shared_ptr<GlobalShadow> shadow;
  std::unique_ptr<Launch> launch;
  std::optional<Fault> fault;
};

// Tries with more and more care until a try holds. A rehearsal that could not be undone gives an
// empty run.
Run run(Context& context, const Program& program, const LaunchShape& shape, Region& arguments) {
  for (Care care;;) {
    Run attempt{std::make_shared<GlobalShadow>(),
                std::make_unique<Launch>(context.device, program, shape, arguments, care)};
    attempt.launch->make_observers = [shadow = attempt.shadow.get()](Block& block) {
      Launch::Observers observers;
      observers.push_back(make_race_check(block, *shadow));
      return observers;
    };
    try {
      attempt.launch->run({});
      return attempt;
    } catch (const Fault& fault) {
      attempt.fault = fault;
      return attempt;
    } catch (const Retry& retry) {
      attempt.launch->journal().undo();
      if (retry.more.watch_all_reads && program.debug) return {};
      care.in_order |= retry.more.in_order;
      care.watch_all_reads |= retry.more.watch_all_reads;
      care.watched_reads.insert(retry.more.watched_reads.begin(), retry.more.watched_reads.end());
    }
  }
}

Run rehearse(Context& context, const Program& program, const LaunchShape& shape,
             Region& arguments) {
  Run rehearsal = run(context, program, shape, arguments);
  if (rehearsal.launch) rehearsal.launch->journal().undo();
  const Fault fault = rehearsal.fault.value_or(Fault{});
  if (!rehearsal.launch || fault.cause == Fault::Unsupported) {
    report_place("note", {},
                 fmt::format("The unoptimised build of {} was not checked, since it uses {}.",
                             program.name, rehearsal.launch ? fault.what : "malloc or free"));
  }
  return rehearsal;
}

// The two builds may blame different lines for one mistake, so a rehearsal adds only new kinds.
void report_findings(const Run& real, const Run& rehearsal) {
  std::set<Kind> covered{Kind::NoProgress};
  for (const Finding& finding : real.launch->findings().causes()) {
    report_finding(*real.launch, finding);
    covered.insert(finding.kind);
  }
  if (!rehearsal.launch) return;
  for (const Finding& finding : rehearsal.launch->findings().causes()) {
    if (covered.count(finding.kind) == 0) report_finding(*rehearsal.launch, finding);
  }
}

}  // namespace

void execute(Context& context, const Kernel& kernel, const LaunchShape& shape,
             std::vector<uint8_t> parameters) {
  const Busy busy;
  const Program& program = *kernel.program;
  Region arguments{Region::Kind::Constant, kParameterAddress, parameters.size(),
                   parameters.data(),      nullptr,           true};
  arguments.name = "the kernel's arguments";
  const bool rehearses = context.effort.rehearse && kernel.debug_program;
  const Run rehearsal =
      rehearses ? rehearse(context, *kernel.debug_program, shape, arguments) : Run{};
  const Run real = run(context, program, shape, arguments);
  real.launch->journal().commit();
  remember_stores(*real.launch, real.shadow);
  report_findings(real, rehearsal);
  context.printed += real.launch->printed();
  context.clock_us += 2;
  if (real.fault) end_with(context, program, *real.fault);
}

}  // namespace warplab::sim
