#include "judge/check/sampler.hpp"

#include <algorithm>

#include "judge/cases/case_list.hpp"
#include "judge/check/counted_case.hpp"
#include "judge/check/reduction_evidence.hpp"
#include "judge/check/sample_evidence.hpp"
#include "judge/execution/replaying_runner.hpp"
#include "model/gpu/estimate.hpp"

namespace warplab {
namespace {

// In units of work, of which a simulated instruction is about one.
constexpr uint64_t kBenchmarkWork = 1'500'000;
constexpr uint64_t kLongestBenchmarkBlock = 150'000'000;
constexpr uint64_t kLimitWork = 20'000;
constexpr uint64_t kLongestThinBlock = 40'000'000;
constexpr uint64_t kLongestHugeBlock = 1'000'000;
constexpr double kMostWorkForAllBlocks = 1.5e9;
constexpr double kMostWorkForAWholeReduction = 2e7;

bool ran_out_of_memory(const Finding& finding) {
  const auto* call = std::get_if<finding::FailedCall>(&finding.details);
  return call != nullptr && call->rule == ApiRule::OutOfMemory;
}

sim::LaunchOptions for_all_blocks(sim::LaunchOptions options) {
  options.count = options.sampling.ends_first = false;
  options.sampling.work = sim::kUnlimitedWork;
  return options;
}

void take_failure(const Outcome& failure, Sample& sample) {
  sample.problem = failure.problem;
  if (std::none_of(failure.findings.begin(), failure.findings.end(), ran_out_of_memory))
    sample.findings = failure.findings;
  const auto* stopped =
      failure.problem ? std::get_if<problem::Stopped>(&failure.problem->details) : nullptr;
  using Why = problem::Stopped::Reason;
  sample.is_doubtful = stopped == nullptr || (stopped->reason != Why::BlockTooLong &&
                                              stopped->reason != Why::WaitsForAbsentBlock);
}

void weigh_evidence(const Lab& lab, DeviceCase& device_case, const SimulatorReport& report,
                    Sample& sample) {
  sample.findings = report.findings;
  sample.launches = report.launches;
  sample.timeline = report.timeline;
  for (const SampledLaunch& launch : report.samples) sample.work += launch.work;
  if (!sample.findings.empty()) return;
  const SampleEvidence evidence =
      lab.is_reduction ? find_evidence_of_reduction(lab, device_case, report.samples)
                       : find_evidence(lab, device_case, report.samples, sample.transfers);
  sample.is_doubtful = evidence.is_doubtful;
  if (evidence.finding) sample.findings.push_back(*evidence.finding);
}

void compare_whole_output(const Lab& lab, DeviceCase& device_case, Sample& sample) {
  const Dataset& data = device_case.data();
  if (const auto wrong = compare(oracle_for(lab, data, 0), data, 0, device_case.whole_output()))
    sample.findings.push_back(
        {FindingKind::WrongOutput, describe_first_wrong(*wrong, data.spec().name)});
}

}  // namespace

Sample Sampler::run(const Case& spec, const sim::LaunchOptions& options) {
  // The oracle of a lab from before `limits` may step from row to row by itself, and so needs them
  // all.
  const bool repeats_rows = !kernel_.lab.limits.empty();
  const Dataset data(spec, Random(1),
                     repeats_rows ? Dataset::Layout::Sampled : Dataset::Layout::Benchmark);
  Sample sample{spec};
  try {
    if (!runner_) {
      runner_ = start_simulator(kernel_.setup, kernel_.sandbox);
      runner_->load(kernel_.module);
    }
    // What `prepare` works out from an input must be whole, since every block may depend on it.
    const bool prepares_from_input = spec.prepare_sees_an_input();
    runner_->set_launch_options(prepares_from_input ? for_all_blocks(options) : options);
    DeviceCase device_case(*runner_, data);
    if (prepares_from_input) runner_->set_launch_options(options);
    SimulatorReport prepared = runner_->simulator_report();
    device_case.launch();
    SimulatorReport report = runner_->simulator_report();
    for (Finding& finding : prepared.findings) report.add(std::move(finding));
    sample.transfers = runner_->transfers();
    weigh_evidence(kernel_.lab, device_case, report, sample);
    if (!options.sampling.enabled && sample.findings.empty())
      compare_whole_output(kernel_.lab, device_case, sample);
    if (kernel_.inspect_sample)
      kernel_.inspect_sample(device_case, report.samples, sample.findings);
    device_case.release();
    // A reduction may count its finished blocks in a variable, which a sample leaves part of the
    // way.
    if (kernel_.lab.is_reduction) runner_.reset();
  } catch (const RunnerFailure& failure) {
    runner_.reset();
    take_failure(failure.outcome, sample);
  }
  for (Finding& finding : sample.findings) finding.case_name = spec.name;
  return sample;
}

Sample Sampler::run_scale_model(const Case& spec) {
  Random random(1);
  const Case model = kernel_.lab.scale_model(random);
  sim::LaunchOptions options;
  options.count = options.timeline = true;
  options.block_work_limit = kLongestBenchmarkBlock;
  options.scale = static_cast<double>(spec.size()) / static_cast<double>(model.size());
  Sample sample = run(model, options);
  sample.spec = spec;
  sample.is_doubtful = false;  // nothing of the model was left out
  runner_.reset();             // the memory that it has pinned would slow the cases after it
  if (!sample.launches.empty()) {
    const double kernels_us = estimate(sample.launches, h100_profile()).time_us;
    sample.launches[0].copies_us = std::max(0.0, length_us(sample.timeline) - kernels_us);
  }
  return sample;
}

Sample Sampler::sample_benchmark(const Case& spec) {
  if (kernel_.lab.scale_model) return run_scale_model(spec);
  sim::LaunchOptions options;
  options.count = options.sampling.enabled = true;
  options.sampling.work = kBenchmarkWork;
  options.sampling.block_work = kLongestBenchmarkBlock;
  options.sampling.busiest_place = kernel_.lab.busiest_place;
  if (std::optional<Sample> scaled = scale_up_one_block(spec, options)) return *scaled;
  Sample sample = run(spec, options);
  if (kernel_.lab.is_reduction && !sample.problem && sample.findings.empty() &&
      sample.work <= kMostWorkForAWholeReduction) {
    const Sample whole = run(spec, for_all_blocks(options));
    std::tie(sample.findings, sample.is_doubtful) = std::tie(whole.findings, whole.is_doubtful);
  }
  return sample;
}

std::optional<Sample> Sampler::scale_up_one_block(const Case& spec,
                                                  const sim::LaunchOptions& options) {
  if (!kernel_.lab.starter_is_one_block) return std::nullopt;
  Random random(1);
  Sample sample = run(kernel_.lab.counted_case(random), options);
  if (!is_too_slow_for_the_benchmark(kernel_.lab, sample.launches)) return std::nullopt;
  const double times = static_cast<double>(spec.size()) / static_cast<double>(sample.spec.size());
  sample.launches[0].multiply_work(times);
  sample.spec = spec;
  sample.is_scaled_up = true;
  return sample;
}

Sample Sampler::sample_limit(const Case& spec) {
  constexpr uint64_t kLargestTransfer = 64 << 20;
  sim::LaunchOptions options;
  options.sampling.enabled = options.sampling.ends_first = true;
  options.sampling.work = kLimitWork;
  options.sampling.block_work = kLongestThinBlock;
  if (can_run_whole(spec)) return run(spec, options);

  options.sampling.block_work = kLongestHugeBlock;
  options.sampling.largest_transfer = kLargestTransfer;
  try {
    Sample sample = run(spec, options);
    if (sample.is_doubtful && !sample.problem && sample.work <= kMostWorkForAllBlocks) {
      // A grid that is far too small for the case can be run to its end.
      sample = run(spec, for_all_blocks(options));
    }
    sample.is_doubtful = false;  // since nothing more can be done about it
    return sample;
  } catch (const OutOfDeviceMemory&) {
    runner_.reset();  // the machine allows no address space that large
    return {spec};
  }
}

}  // namespace warplab
