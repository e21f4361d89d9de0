#include "simulator/runtime/execution.hpp"

#include "model/gpu/estimate.hpp"
#include "simulator/host/messages.hpp"

namespace warplab::sim {
namespace {

// In units of work, of which a simulated instruction is about one.
constexpr uint64_t kProbeBudget = 200'000;

// So that a wrong value in an output can be traced to the line that stored it.
void remember_stores(Launch& launch, const std::shared_ptr<GlobalShadow>& shadow) {
  for (const auto& entry : launch.undo_log().directories()) {
    Region* region = entry.first;
    if (!region->remembers_stores) continue;
    region->last_store = [shadow, region, &program = launch.program()](uint64_t offset) {
      return program.sites[shadow->last_store(*region, offset)];
    };
  }
}

void end_with(Context& context, const Program& program, const Fault& fault) {
  const SourceLine& place = program.sites[fault.site != 0 ? fault.site : program.kernel_site];
  if (fault.cause == Fault::Endless || fault.cause == Fault::Unsupported) {
    context.after_wait();
    context.queues.timeline.flush();
    if (fault.cause == Fault::Unsupported) send_message(problem::Unsupported{fault.feature, place});
    give_up();
  }
  using Reason = problem::Stopped::Reason;
  if (fault.cause == Fault::Assert) {
    std::fputs(fault.assert_text.c_str(), stderr);
    send_message(problem::Stopped{Reason::FailedAssert, program.name, place});
  }
  if (fault.cause == Fault::Trap) send_message(problem::Stopped{Reason::Trap, program.name, place});
  constexpr std::array kErrors{cudaErrorIllegalAddress, cudaErrorMisalignedAddress,
                               cudaErrorInvalidPc, cudaErrorAssert, cudaErrorLaunchFailure};
  context.fault = kErrors.at(fault.cause);
}

void clear_grid_barrier(Device& device) {
  constexpr uint64_t kSize = 16;
  if (device.grid_barrier == 0) {
    Region* region = device.memory.allocate(kSize, Region::Kind::Variable);
    if (region == nullptr) throw std::bad_alloc();
    device.grid_barrier = region->base;
  }
  std::fill_n(device.memory.find(device.grid_barrier)->data, kSize, 0);
}

// A run of the -G build, which leaves no trace in memory.
Run run_and_undo(const Job& job) {
  Run debug_run = run(job);
  if (debug_run.launch) debug_run.launch->undo_log().undo();
  return debug_run;
}

Run check_debug_build(Job job, uint64_t budget) {
  if (budget > 0) job.options = AttemptOptions::with_budget(budget, 2 * budget);
  Run debug_run = run_and_undo(job);
  if (!debug_run.launch) {
    send_message(note::DebugBuildNotRun{job.program.name, {Feature::Kind::DeviceHeap}});
  } else if (debug_run.fault && debug_run.fault->cause == Fault::Unsupported) {
    send_message(note::DebugBuildNotRun{job.program.name, debug_run.fault->feature});
  }
  return debug_run;
}

// What one block of the -G build reads, to be held against what the optimised kernel does.
Readers probe_reads(Job job) {
  job.checks_races = false;
  job.counts = true;
  job.options = AttemptOptions::with_budget(1, kProbeBudget);
  const Run probe = run_and_undo(job);
  return probe.launch ? probe.profiler->readers() : Readers();
}

// The longest warp of a block that has rare work. In a sample, that work would be scaled up.
WarpChain probe_busiest_block(Job job, const Kernel& kernel, const Sampling& sampling) {
  const auto blocks = static_cast<double>(job.shape.grid.count());
  job.counts = true;
  job.sample = {static_cast<uint64_t>(sampling.busiest_place * blocks)};
  job.options = AttemptOptions::with_budget(1, sampling.block_work);
  const Run probe = run_and_undo(job);
  if (probe.fault) return {};
  return probe.profiler->finish(*probe.launch, kernel.resources, false).longest_warp;
}

// What small runs before the real one have shown.
struct Probes {
  Readers debug_reads;
  WarpChain busiest_warp;
};

void report_counts(Context& context, Kernel& kernel, const Run& real, const Probes& probes) {
  constexpr int kLaunchesWithSamples = 16;  // of each kernel; more would only repeat them
  LaunchProfile profile = real.profiler->finish(
      *real.launch, kernel.resources,
      kernel.launches_counted++ < kLaunchesWithSamples || context.launch_options.sampling.enabled);
  if (probes.busiest_warp.instructions > profile.longest_warp.instructions) {
    profile.busiest_warp *= probes.busiest_warp.instructions / profile.longest_warp.instructions;
    profile.longest_warp = probes.busiest_warp;
  }
  for (const auto& [region, site] : probes.debug_reads) {
    if (real.profiler->has_read(region) || region->kind == Region::Kind::Variable ||
        !kernel.debug_program)
      continue;
    const SourceLine& place = kernel.debug_program->sites[site];
    profile.deleted_loads.push_back({place.file, place.line, region->array_name()});
  }
  std::sort(profile.deleted_loads.begin(), profile.deleted_loads.end(),
            [](const DeletedLoad& a, const DeletedLoad& b) {
              return std::tie(a.line, a.array.name, a.array.made_at.line) <
                     std::tie(b.line, b.array.name, b.array.made_at.line);
            });
  if (context.launch_options.is_scale_model()) {
    const double scale = context.launch_options.scale;
    profile.multiply_work(scale);
    profile.grid = {static_cast<uint32_t>(scale * profile.blocks()), 1, 1};
  }
  const DeviceProfile& device = context.queues.profile;
  TimelineEntry& entry = context.queues.effects().entry;
  entry.busy_us = estimate(profile, device).time_us - device.launch_us + device.next_launch_us;
  entry.share = std::min(1.0, profile.blocks() / static_cast<double>(device.spec.multiprocessors));
  if (context.is_whole_program) {
    context.queues.timeline.add(std::move(profile));
  } else {
    send_message(profile);
  }
}

// The two builds may blame different lines for one mistake, so the -G build adds only new kinds.
void report_findings(const Run& real, const Run& debug_run) {
  std::set<FindingKind> covered{FindingKind::NoProgress};
  for (const LaunchFinding& finding : real.launch->findings().causes()) {
    send_finding(*real.launch, finding);
    if (!finding.provisional) covered.insert(finding.kind);
  }
  if (!debug_run.launch) return;
  for (const LaunchFinding& finding : debug_run.launch->findings().causes()) {
    if (covered.count(finding.kind) == 0) send_finding(*debug_run.launch, finding);
  }
}

void report_sample(Context& context, Kernel& kernel, const Run& sample, const Probes& probes) {
  SampledLaunch sampled = sample.traffic->finish(*sample.launch);
  sampled.read_true_values &= !context.host_has_incomplete_data;
  // A finding may be no more than the effect of values that other blocks would have written.
  const bool true_addresses =
      !kernel.program->is_steered_by_memory && !context.host_has_incomplete_data;
  for (const LaunchFinding& finding : sample.launch->findings().causes()) {
    const bool of_an_address =
        finding.kind == FindingKind::OutOfBounds || finding.kind == FindingKind::Misaligned;
    if ((sampled.read_true_values || (true_addresses && of_an_address)) &&
        finding.kind != FindingKind::NoProgress)
      send_finding(*sample.launch, finding);
  }
  if (sample.fault) {
    using Reason = problem::Stopped::Reason;
    const bool too_long =
        sample.fault->cause == Fault::OverBudget || sample.fault->cause == Fault::Endless;
    Reason reason = too_long ? Reason::BlockTooLong : Reason::SampleFailed;
    if (sample.fault->cause == Fault::Endless && kernel.program->waits_for_blocks)
      reason = Reason::WaitsForAbsentBlock;
    send_message(problem::Stopped{reason, kernel.program->name});
    give_up();
  }
  send_message(sampled);
  if (context.launch_options.count) report_counts(context, kernel, sample, probes);
}

}  // namespace

void launch_kernel(Context& context, Kernel& kernel, const LaunchShape& shape,
                   std::vector<uint8_t> parameters) {
  if (context.fault != cudaSuccess) return;
  context.transfers.uploaded += parameters.size();
  context.recorder.launch(kernel.name, shape, parameters);
  context.progress.start_launch();
  const Busy busy;
  const Program& program = *kernel.program;
  context.queues.effects().entry.kernel = program.name;
  if (shape.cooperative != 0) clear_grid_barrier(context.device);
  Region arguments{Region::Kind::Constant, kParameterAddress, parameters.size(), parameters.data()};
  arguments.all_written = true;
  arguments.name = {ArrayName::Kind::KernelArguments};
  const LaunchOptions options = context.launch_options;
  const Sampling& sampling = options.sampling;
  // The blocks of a cooperative launch wait for each other, so none can be left out.
  const bool all_blocks =
      !sampling.enabled || sampling.work == kUnlimitedWork || shape.cooperative != 0;
  const auto job_for = [&](const Program& build) {
    Job job{context.device, build, shape, arguments};
    job.checks_races = !sampling.enabled;
    if (!all_blocks) job.sample = sample_of(shape.grid, sampling);
    return job;
  };

  Run debug_run;
  Probes probes;
  if (options.count && !all_blocks && sampling.busiest_place > 0)
    probes.busiest_warp = probe_busiest_block(job_for(program), kernel, sampling);
  if (kernel.debug_program && (shape.cooperative == 0 || context.is_whole_program)) {
    if (options.run_debug_build)
      debug_run = check_debug_build(job_for(*kernel.debug_program), options.debug_work_limit);
    if (options.count && shape.cooperative == 0 &&
        (kernel.launches_counted == 0 || sampling.enabled))
      probes.debug_reads = probe_reads(job_for(*kernel.debug_program));
  }

  Job job = job_for(program);
  job.counts = options.count;
  job.notes_traffic = sampling.enabled;
  using Reads = TouchRecorder::Reads;
  if (!sampling.enabled)
    job.notes_touches = context.queues.has_several_streams() ? Reads::All : Reads::OfHostMemory;
  if (!all_blocks) job.options = AttemptOptions::with_budget(sampling.work, sampling.block_work);
  if (options.varies_order && all_blocks && shape.cooperative == 0 &&
      (program.waits_for_blocks || program.overwrites_atomically))
    job.options.awkward_order = job.options.in_order = true;
  if (g_before_launch != nullptr) g_before_launch(context, kernel, job);
  const Run real = run(job);
  if (sampling.enabled) {
    report_sample(context, kernel, real, probes);
    return;
  }
  if (options.count) report_counts(context, kernel, real, real.fault ? Probes() : probes);
  real.launch->undo_log().commit();
  remember_stores(*real.launch, real.shadow);
  report_findings(real, debug_run);
  std::vector<TouchedBytes>& touched = context.queues.effects().touched =
      real.touches->finish(program);
  const auto is_not_the_users = [&](const TouchedBytes& bytes) {
    return bytes.region->freed || bytes.region->base == context.device.grid_barrier;
  };
  touched.erase(std::remove_if(touched.begin(), touched.end(), is_not_the_users), touched.end());
  context.printed += real.launch->printed();
  if (real.fault) end_with(context, program, *real.fault);
}

}  // namespace warplab::sim
