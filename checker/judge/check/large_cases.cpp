#include "judge/check/large_cases.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "judge/check/case_series.hpp"
#include "judge/check/counted_case.hpp"
#include "judge/execution/replaying_runner.hpp"

namespace warplab {
namespace {

// The output as far as the sampled blocks have stored it, from true values.
CaseView view_sample(const Lab& lab, DeviceCase& device_case,
                     const std::vector<SampledLaunch>& launches,
                     const std::vector<Finding>& findings) {
  const Dataset& data = device_case.data();
  const int last = data.buffer_count() - 1;
  std::vector<std::array<uint64_t, 2>> stored;
  bool is_whole = true;
  for (const SampledLaunch& launch : launches) {
    is_whole &= launch.all_blocks_ran;
    for (const SampledAllocation& allocation : launch.allocations) {
      if (allocation.address != device_case.address(last) || allocation.most_stored == 0) continue;
      const bool is_final = launch.read_true_values && !lab.is_reduction;
      stored = is_final ? allocation.stored_ranges : decltype(stored)();
    }
  }

  uint64_t focus = stored.empty() ? 0 : stored[0][0];
  for (const Finding& finding : findings) {
    if (const auto* wrong = std::get_if<finding::WrongOutput>(&finding.details))
      focus = wrong->output_byte[0] * data.pitch(last) + wrong->output_byte[1];
  }
  const auto was_stored = [&](uint64_t offset) {
    return is_whole || std::any_of(stored.begin(), stored.end(), [&](const auto& range) {
             return offset >= range[0] && offset < range[1];
           });
  };
  const Buffer& output = data.spec().output();
  const auto x = static_cast<int>(focus % data.pitch(last)) / size_of(output.element);
  CaseView view =
      view_case(lab, data, {[&](int row) { return device_case.output(row, 1); }, was_stored},
                {x / output.channels, static_cast<int>(focus / data.pitch(last)), 0});
  view.is_sample = !is_whole;
  return view;
}

// For a sample that did not run to its end, or ran on another case.
CaseView view_without_output(const Lab& lab, const Case& spec) {
  const auto layout = lab.limits.empty() ? Dataset::Layout::Benchmark : Dataset::Layout::Sampled;
  CaseView view = view_case(lab, {spec, Random(1), layout}, {}, {});
  view.is_sample = true;
  return view;
}

void check_whole(const SimulatedKernel& kernel, const NumberedCase& numbered,
                 const CheckOptions& options, CheckResult& result) {
  options.progress("simulating all of " + numbered.spec.name);
  SimulatorSetup setup = kernel.setup;
  setup.whole_benchmark = true;
  CaseSeries series(
      kernel.lab, kernel.module, [&] { return start_simulator(setup, kernel.sandbox); }, options,
      result);
  series.run(numbered, [&](CaseChecker& checker) {
    checker.set_launch_options({});
    checker.run(numbered.dataset());
  });
  series.finish();
}

void judge_sample(const SimulatedKernel& kernel, const NumberedCase& numbered, const Sample& sample,
                  const CheckOptions& options, CheckResult& result) {
  const bool is_wanted_whole =
      options.thorough &&
      (numbered.kind == CaseKind::Benchmark || (options.only_case && can_run_whole(numbered.spec)));
  if (sample.findings.empty() && (sample.is_doubtful || is_wanted_whole)) {
    check_whole(kernel, numbered, options, result);
    return;
  }
  CaseResult& own = result.case_results.emplace_back(result_for(numbered));
  own.passed = sample.findings.empty();
  for (Finding finding : sample.findings) {
    place_in_case(finding, numbered);
    own.add(finding.kind);
    result.add(std::move(finding));
  }
}

}  // namespace

std::vector<LargeCase> sample_large_cases(const SimulatedKernel& kernel, const NumberedCases& cases,
                                          const CheckOptions& options,
                                          const std::atomic<bool>& needless) {
  std::vector<LargeCase> all;
  SimulatedKernel inspected = kernel;
  if (options.only_case) {
    inspected.inspect_sample = [&](DeviceCase& device_case, const auto& launches,
                                   const auto& findings) {
      if (device_case.data().spec().size() == all.back().numbered->spec.size())
        all.back().view = view_sample(kernel.lab, device_case, launches, findings);
    };
  }
  Sampler sampler(inspected);
  for (const NumberedCase& numbered : cases) {
    if (!numbered.is_large()) continue;
    // A few blocks show nothing of a reduction that a benchmark of the same size does not.
    const auto makes_it_pointless = [&](const LargeCase& other) {
      return numbered.kind == CaseKind::Limit && other.numbered->kind == CaseKind::Benchmark &&
             other.sample &&
             (other.sample->is_scaled_up ||
              (kernel.lab.is_reduction && other.sample->spec.size() == numbered.spec.size()));
    };
    const bool is_pointless = std::any_of(all.begin(), all.end(), makes_it_pointless);
    LargeCase& large = all.emplace_back(LargeCase{&numbered});
    if (needless || is_pointless) continue;
    large.sample = numbered.kind == CaseKind::Benchmark ? sampler.sample_benchmark(numbered.spec)
                                                        : sampler.sample_limit(numbered.spec);
    if (options.only_case && !large.view)
      large.view = view_without_output(kernel.lab, numbered.spec);
  }
  return all;
}

void judge_large_cases(const SimulatedKernel& kernel, const std::vector<LargeCase>& cases,
                       const CheckOptions& options, CheckResult& result) {
  bool benchmarks_passed = true;
  for (const LargeCase& large : cases) {
    const NumberedCase& numbered = *large.numbered;
    const bool has_failed_before = result.verdict != Verdict::Correct;
    if (has_failed_before && !options.every_case) return;
    if (!large.sample) {
      // The benchmarks stand for it. Every kernel's list must have the same cases, to be graded.
      if (options.every_case)
        result.case_results.emplace_back(result_for(numbered)).passed = benchmarks_passed;
      continue;
    }
    const Sample& sample = *large.sample;
    if (has_failed_before) {
      CheckResult unreported;
      judge_sample(kernel, numbered, sample, options, unreported);
      result.case_results.push_back(unreported.case_results.back());
    } else {
      result.case_view = large.view;
      judge_sample(kernel, numbered, sample, options, result);
      result.fails_only_when_large = result.verdict != Verdict::Correct;
    }
    if (numbered.kind != CaseKind::Benchmark) continue;
    const bool passed = result.case_results.back().passed;
    benchmarks_passed &= passed;
    if (passed && !sample.problem)
      check_who_did_the_work(sample.spec, {sample.launches, sample.transfers}, result);
  }
}

}  // namespace warplab
