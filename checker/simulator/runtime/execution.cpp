#include "simulator/runtime/execution.hpp"

#include "analysis/estimate.hpp"
#include "simulator/runtime/attempts.hpp"
#include "simulator/runtime/report.hpp"

namespace warplab::sim {
namespace {

// In units of work, of which a simulated instruction is about one.
constexpr uint64_t kProbeBudget = 200'000;
constexpr uint64_t kSampleBudget = 1'500'000;
constexpr uint64_t kLongestSampledBlock = 150'000'000;

// So that a wrong value in a lab's output can be traced to the line that stored it.
void remember_stores(Launch& launch, const std::shared_ptr<GlobalShadow>& shadow) {
  for (const auto& entry : launch.journal().directories()) {
    Region* region = entry.first;
    if (!region->is_lab_buffer()) continue;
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

// A run of the -G build, which leaves no trace in memory.
Run run_and_undo(const Job& job) {
  Run trial = run(job);
  if (trial.launch) trial.launch->journal().undo();
  return trial;
}

Run rehearse(Job job, uint64_t budget) {
  if (budget > 0) job.care = {true, false, {}, budget, 2 * budget};
  Run rehearsal = run_and_undo(job);
  const Fault fault = rehearsal.fault.value_or(Fault{});
  if (!rehearsal.launch || fault.cause == Fault::Unsupported) {
    report_place("note", {},
                 fmt::format("The unoptimised build of {} was not checked, since it uses {}.",
                             job.program.name, rehearsal.launch ? fault.what : "malloc or free"));
  }
  return rehearsal;
}

// What one block of the -G build reads, to be held against what the optimised kernel does.
Readers probe_reads(Job job) {
  job.checks_races = false;
  job.counts = true;
  job.care = {true, false, {}, 1, kProbeBudget};
  const Run probe = run_and_undo(job);
  return probe.launch ? probe.profiler->readers() : Readers();
}

void report_counts(Context& context, Kernel& kernel, const Run& real, const Readers& debug_reads) {
  constexpr int kLaunchesWithSamples = 16;  // of each kernel; more would only repeat them
  LaunchProfile profile = real.profiler->finish(
      *real.launch, kernel.resources,
      kernel.launches_counted++ < kLaunchesWithSamples || context.effort.sample);
  for (const auto& [region, site] : debug_reads) {
    if (real.profiler->has_read(region) || region->kind == Region::Kind::Variable ||
        !kernel.debug_program)
      continue;
    const SourceLine& place = kernel.debug_program->sites[site];
    profile.deleted_loads.push_back({place.file, place.line, real.launch->describe(*region)});
  }
  std::sort(profile.deleted_loads.begin(), profile.deleted_loads.end(),
            [](const DeletedLoad& a, const DeletedLoad& b) {
              return std::tie(a.line, a.array) < std::tie(b.line, b.array);
            });
  report_profile(profile);
  const DeviceProfile& device = h100_profile();
  context.clock_us += estimate(profile, device).time_us - device.launch_us + device.next_launch_us;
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

void execute(Context& context, Kernel& kernel, const LaunchShape& shape,
             std::vector<uint8_t> parameters) {
  const Busy busy;
  const Program& program = *kernel.program;
  Region arguments{Region::Kind::Constant, kParameterAddress, parameters.size(),
                   parameters.data(),      nullptr,           true};
  arguments.name = "the kernel's arguments";
  const Effort effort = context.effort;
  const auto job_for = [&](const Program& build) {
    return Job{context.device,
               build,
               shape,
               arguments,
               !effort.sample,
               false,
               {},
               effort.sample ? sample_of(shape.grid) : std::vector<uint64_t>()};
  };
  Run rehearsal;
  Readers debug_reads;
  if (kernel.debug_program) {
    if (effort.rehearse)
      rehearsal = rehearse(job_for(*kernel.debug_program), effort.rehearsal_budget);
    if (effort.count && (kernel.launches_counted == 0 || effort.sample))
      debug_reads = probe_reads(job_for(*kernel.debug_program));
  }
  Job job = job_for(program);
  job.counts = effort.count;
  if (effort.sample) job.care = {true, false, {}, kSampleBudget, kLongestSampledBlock};
  const Run real = run(job);

  if (effort.sample && real.fault) {
    report_place("stopped", {},
                 real.fault->cause == Fault::OverBudget
                     ? fmt::format("one block of {} does too much of the work to be simulated. "
                                   "Spread it over more blocks",
                                   program.name)
                     : fmt::format("{} does not run on a sample of its blocks", program.name));
    return;
  }
  if (effort.count) report_counts(context, kernel, real, real.fault ? Readers() : debug_reads);
  if (effort.sample) return;
  real.launch->journal().commit();
  remember_stores(*real.launch, real.shadow);
  report_findings(real, rehearsal);
  context.printed += real.launch->printed();
  if (real.fault) end_with(context, program, *real.fault);
}

}  // namespace warplab::sim
