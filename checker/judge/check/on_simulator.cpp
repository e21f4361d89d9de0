#include "judge/check/on_simulator.hpp"

#include <algorithm>
#include <atomic>
#include <future>

#include "judge/cases/case_list.hpp"
#include "judge/causes/host_causes.hpp"
#include "judge/check/counted_case.hpp"
#include "judge/check/sampler.hpp"
#include "judge/compile/module.hpp"
#include "judge/execution/replaying_runner.hpp"
#include "support/parallel.hpp"

namespace warplab {
namespace {

// Far more than any honest kernel needs on a small case, and about a second's work.
constexpr uint64_t kStallLimit = 100'000'000;
// Enough for one thread to do a whole counted case. It ends a loop that stores new values for ever.
constexpr uint64_t kLongestBlock = 400'000'000;
// Unoptimized code is many times slower, and what it alone shows is there at any size.
constexpr size_t kLargestDebugCase = 3000;
constexpr uint64_t kDebugWorkLimit = 1'000'000;

// Nothing if the file does not compile.
std::optional<SimulatedKernel> build_kernel(const Lab& lab, const Source& source,
                                            const CheckOptions& options, CheckResult& result) {
  const Confinement* sandbox = options.sandbox;
  BuildResult module;
  BuildResult debug;
  BuildResult device_code;
  parallel_for(sandbox != nullptr ? 3 : 2, [&](size_t i) {
    if (i == 0) module = build_for_simulator(lab, source, sandbox);
    if (i == 1) debug = build_debug_ptx(lab, source, sandbox);
    if (i == 2) device_code = build_fat_binary(lab, source, sandbox);
  });
  const BuildResult& failed =
      module.ok() && sandbox != nullptr && !device_code.ok() ? device_code : module;
  result.diagnostics = failed.diagnostics;
  if (!failed.ok()) {
    result.verdict = Verdict::CompileError;
    return std::nullopt;
  }
  SimulatedKernel kernel{lab, module.product, {{}, kStallLimit}, sandbox};
  kernel.setup.fat_binary = device_code.product;
  if (debug.ok()) {
    kernel.setup.debug_ptx = {debug.product};
  } else {
    result.notes.emplace_back(note::Simple::NoDebugBuild);
  }
  return kernel;
}

void check_small_cases(const SimulatedKernel& kernel, const CheckOptions& options,
                       CheckResult& result) {
  const std::unique_ptr<Runner> runner = start_simulator(kernel.setup, kernel.sandbox);
  CaseChecker checker(kernel.lab, *runner);
  checker.attempt("", [&] { runner->load(kernel.module); });
  sim::LaunchOptions launch_options;
  launch_options.debug_work_limit = kDebugWorkLimit;
  launch_options.block_work_limit = kLongestBlock;
  for_small_cases(kernel.lab, options, [&](const Dataset& data) {
    launch_options.run_debug_build = data.spec().size() <= kLargestDebugCase;
    checker.set_launch_options(launch_options);
    checker.run_small(data, options.seed);
    ++result.cases;
  });
  if (checker.clean() && kernel.lab.counted_case) {
    launch_options.run_debug_build = false;
    launch_options.count = true;
    checker.set_launch_options(launch_options);
    count_targets(kernel.lab, options, checker, result);
    if (checker.clean()) check_for_libraries(kernel.lab, kernel.module, result);
  }
  checker.report(result);
}

void check_whole(const SimulatedKernel& kernel, const Case& spec, const CheckOptions& options,
                 CheckResult& result) {
  options.progress("simulating all of " + spec.name);
  SimulatorSetup setup = kernel.setup;
  setup.whole_benchmark = true;
  const std::unique_ptr<Runner> runner = start_simulator(setup, kernel.sandbox);
  CaseChecker checker(kernel.lab, *runner);
  checker.attempt("", [&] { runner->load(kernel.module); });
  checker.set_launch_options({});
  checker.run({spec, Random(options.seed), Dataset::Layout::Benchmark});
  checker.report(result);
}

struct LargeCases {
  std::vector<Sample> benchmarks;
  std::vector<Sample> limits;
};

// It stops early once `needless` is set.
LargeCases sample_large_cases(const SimulatedKernel& kernel, const std::atomic<bool>& needless) {
  LargeCases samples;
  Sampler sampler(kernel);
  for (const Case& spec : estimated_cases(kernel.lab)) {
    if (!needless) samples.benchmarks.push_back(sampler.sample_benchmark(spec));
  }
  for (const Case& spec : large_limit_cases(kernel.lab)) {
    // A few blocks show nothing of a reduction that a benchmark of the same size does not.
    const auto makes_it_pointless = [&](const Sample& benchmark) {
      return benchmark.is_scaled_up ||
             (kernel.lab.is_reduction && benchmark.spec.size() == spec.size());
    };
    if (!needless &&
        std::none_of(samples.benchmarks.begin(), samples.benchmarks.end(), makes_it_pointless))
      samples.limits.push_back(sampler.sample_limit(spec));
  }
  return samples;
}

void judge_large_cases(const SimulatedKernel& kernel, const LargeCases& samples,
                       const CheckOptions& options, CheckResult& result) {
  for (const std::vector<Sample>* list : {&samples.benchmarks, &samples.limits}) {
    const bool is_benchmark = list == &samples.benchmarks;
    for (const Sample& sample : *list) {
      if (result.verdict != Verdict::Correct) return;
      ++result.cases;
      for (const Finding& finding : sample.findings) result.add(finding);
      if (sample.findings.empty() && (sample.is_doubtful || (is_benchmark && options.thorough)))
        check_whole(kernel, sample.spec, options, result);
      result.fails_only_when_large = result.verdict != Verdict::Correct;
      if (is_benchmark && result.verdict == Verdict::Correct && !sample.problem)
        check_who_did_the_work(sample.spec, {sample.launches, sample.transfers}, result);
    }
  }
}

void explain_benchmarks(const Lab& lab, const std::vector<Sample>& samples,
                        const CheckOptions& options, CheckResult& result) {
  result.estimated_for = options.profile.name;
  for (const Sample& sample : samples) {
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

void check_on_simulator(const Lab& lab, const Source& source, const CheckOptions& options,
                        CheckResult& result) {
  result.device_name = "simulator";
  options.progress("compiling for the simulator");
  const std::optional<SimulatedKernel> kernel = build_kernel(lab, source, options, result);
  if (!kernel) return;

  // The small cases keep only one core busy, so the large ones are sampled beside them.
  options.progress("simulating the small cases");
  std::atomic<bool> needless{false};
  std::future<LargeCases> sampling =
      std::async(std::launch::async, [&] { return sample_large_cases(*kernel, needless); });
  check_small_cases(*kernel, options, result);
  needless = result.verdict != Verdict::Correct && !options.explain_wrong;
  if (needless) return;

  options.progress("sampling the large cases");
  const LargeCases samples = sampling.get();
  judge_large_cases(*kernel, samples, options, result);
  explain_benchmarks(lab, samples.benchmarks, options, result);
}

}  // namespace warplab
