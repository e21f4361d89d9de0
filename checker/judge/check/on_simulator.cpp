#include "judge/check/on_simulator.hpp"

#include <algorithm>
#include <atomic>
#include <future>

#include "judge/causes/host_causes.hpp"
#include "judge/check/case_series.hpp"
#include "judge/check/counted_case.hpp"
#include "judge/check/large_cases.hpp"
#include "judge/compile/module.hpp"
#include "judge/execution/replaying_runner.hpp"
#include "support/parallel.hpp"

namespace warplab {
namespace {

// Far more than any honest kernel needs on a small case, and about a second's work.
constexpr uint64_t kStallLimit = 100'000'000;
// Unoptimized code is many times slower, and what it alone shows is there at any size.
constexpr size_t kLargestDebugCase = 3000;
constexpr uint64_t kDebugWorkLimit = 1'000'000;

// The small cases and the counted case. False if the counted case was run, and failed.
bool check_whole_cases(const SimulatedKernel& kernel, const NumberedCases& cases,
                       const CheckOptions& options, CheckResult& result) {
  CaseSeries series(
      kernel.lab, kernel.module, [&] { return start_simulator(kernel.setup, kernel.sandbox); },
      options, result);
  sim::LaunchOptions launch_options;
  launch_options.debug_work_limit = kDebugWorkLimit;
  launch_options.block_work_limit = kLongestBlock;
  launch_options.varies_order = true;
  for (const NumberedCase* small : cases_of_kind(cases, CaseKind::Small)) {
    series.run(*small, [&](CaseChecker& checker) {
      launch_options.run_debug_build = small->spec.size() <= kLargestDebugCase;
      checker.set_launch_options(launch_options);
      checker.run_small(*small);
    });
  }
  bool passed_counted_case = true;
  for (const NumberedCase* counted : cases_of_kind(cases, CaseKind::Counted)) {
    if (!series.all_passed() && !options.every_case) break;
    passed_counted_case = series.run(*counted, [&](CaseChecker& checker) {
      launch_options.run_debug_build = launch_options.varies_order = false;
      launch_options.count = true;
      checker.set_launch_options(launch_options);
      count_targets(kernel.lab, options, checker, result);
    });
    if (passed_counted_case) check_for_libraries(kernel.lab, kernel.module, result);
  }
  series.finish();
  return passed_counted_case;
}

void explain_benchmarks(const Lab& lab, const std::vector<LargeCase>& cases,
                        const CheckOptions& options, CheckResult& result) {
  result.estimated_for = options.profile.name;
  for (const LargeCase& large : cases) {
    if (large.numbered->kind != CaseKind::Benchmark || !large.sample) continue;
    const Sample& sample = *large.sample;
    if (sample.launches.empty()) {
      if (result.verdict == Verdict::Correct)
        result.notes.emplace_back(note::NoEstimate{sample.spec.name, sample.problem});
      result.explanations.clear();
      return;
    }
    const Traffic job = traffic_of(lab, sample.spec, options.profile);
    Explanation& explanation =
        result.explanations.emplace_back(explain(sample.launches, options.profile, &job));
    explanation.benchmark = sample.spec.name;
    explanation.at_floor &= result.verdict == Verdict::Correct;
    add_host_causes(explanation, sample.timeline, h100_profile());
    if (result.explanations.size() == 1) count_timeline_targets(lab, sample.timeline, result);
    if (result.explanations.size() > 1) add_further_causes(result.explanations[0], explanation);
  }
}

}  // namespace

std::optional<SimulatedKernel> build_kernel(const Lab& lab, const Source& source,
                                            const CheckOptions& options, CheckResult& result) {
  const Confinement* sandbox = options.sandbox;
  BuildResult module;
  BuildResult debug;
  parallel_for(2, [&](size_t i) {
    if (i == 0) module = build_for_simulator(lab, source, sandbox);
    if (i == 1) debug = build_debug_ptx(lab, source, sandbox);
  });
  result.diagnostics = module.diagnostics;
  if (!module.ok()) {
    result.verdict = Verdict::CompileError;
    return std::nullopt;
  }
  SimulatedKernel kernel{lab, module.product, {{}, kStallLimit}, sandbox};
  kernel.setup.fat_binary = module.fat_binary;
  if (debug.ok()) {
    kernel.setup.debug_ptx = {debug.product};
  } else {
    result.notes.emplace_back(note::Simple::NoDebugBuild);
  }
  return kernel;
}

void check_on_simulator(const Lab& lab, const Source& source, const NumberedCases& cases,
                        const CheckOptions& options, CheckResult& result) {
  result.device_name = "simulator";
  options.progress("compiling for the simulator");
  const std::optional<SimulatedKernel> kernel = build_kernel(lab, source, options, result);
  if (!kernel) return;

  // The small cases keep only one core busy, so the large ones are sampled beside them.
  options.progress("simulating the small cases");
  std::atomic<bool> needless{false};
  std::future<std::vector<LargeCase>> sampling = std::async(
      std::launch::async, [&] { return sample_large_cases(*kernel, cases, options, needless); });
  const bool passed_counted_case = check_whole_cases(*kernel, cases, options, result);
  // A sample misses much, so it earns no credit for a kernel that fails a mid-size case.
  const bool judges_large_cases =
      result.verdict == Verdict::Correct || (options.every_case && passed_counted_case);
  if (options.every_case && !judges_large_cases) {
    for (const NumberedCase& numbered : cases) {
      if (numbered.is_large()) result.case_results.push_back(result_for(numbered));
    }
  }
  needless = !judges_large_cases && !options.explain_wrong;
  if (needless) return;

  options.progress("sampling the large cases");
  const std::vector<LargeCase> large = sampling.get();
  if (judges_large_cases) judge_large_cases(*kernel, large, options, result);
  if (!options.only_case) explain_benchmarks(lab, large, options, result);
}

}  // namespace warplab
