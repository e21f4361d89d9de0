#include "judge/check/on_simulator.hpp"

#include <future>

#include "judge/check/case_checker.hpp"
#include "judge/check/sampling.hpp"
#include "judge/compile/module.hpp"

namespace warplab {
namespace {

// Far more than any honest kernel needs on a small case, and about a second's work.
constexpr uint64_t kStallLimit = 100'000'000;
// Enough for one thread to do a whole counted case. It ends a loop that stores new values for ever.
constexpr uint64_t kLongestBlock = 400'000'000;
// Unoptimised code is many times slower, and what it alone shows is there at any size.
constexpr size_t kLargestDebugCase = 3000;  // cells of output
constexpr uint64_t kDebugWorkLimit = 1'000'000;

// Why the counters would not show the job's cost, if they would not.
std::optional<note::TargetsNotCounted::Reason> why_unreliable(const Profiles& launches,
                                                              uint64_t downloaded) {
  using Reason = note::TargetsNotCounted::Reason;
  constexpr uint64_t kSmallDownload = 4096;  // a flag or a table
  const Counters total = total_of(launches);
  if (downloaded > kSmallDownload || total.instructions == 0) return Reason::HostDoesTheWork;
  // Counters say nothing of how much runs at once.
  const auto serial = [&](const LaunchProfile& launch) {
    return launch.blocks() == 1 && 4 * launch.total().instructions > total.instructions;
  };
  if (std::any_of(launches.begin(), launches.end(), serial)) return Reason::OneBlockDoesTheWork;
  return std::nullopt;
}

// The data is always the same, so that the counts are.
void count_targets(const Lab& lab, Runner& runner, CaseChecker& checker, CheckResult& result) {
  if (!lab.counted_case) return;
  const Dataset data = counted_dataset(lab);
  sim::LaunchOptions counting;
  counting.count = true;
  counting.block_work_limit = kLongestBlock;
  checker.attempt("", [&] { runner.set_launch_options(counting); });
  checker.run(data);
  ++result.cases;
  if (!checker.clean()) return;
  result.targets_judged = true;
  result.counted = checker.launches();
  if (const auto reason = why_unreliable(result.counted, runner.downloaded())) {
    result.notes.emplace_back(note::TargetsNotCounted{*reason, data.spec().name});
    result.counters_unreliable = true;
    return;
  }
  const Counters total = total_of(result.counted);
  Counters counts;
  counts.add(total, 32.0 / static_cast<double>(data.spec().output().shape.cells()));
  for (size_t i = 0; i < lab.targets.size(); ++i)
    result.targets[i].value = lab.targets[i].measure(counts);
}

void explain_benchmarks(const Lab& lab, const Sampled& sampled, const CheckOptions& options,
                        CheckResult& result) {
  result.estimated_for = options.profile.name;
  if (sampled.failure) result.notes.emplace_back(*sampled.failure);
  const std::vector<Case> cases = estimated_cases(lab);
  for (size_t i = 0; i < sampled.benchmarks.size(); ++i) {
    const Traffic job = traffic_of(lab, cases[i]);
    result.explanations.push_back(explain(sampled.benchmarks[i], options.profile, &job));
    result.explanations.back().benchmark = cases[i].name;
    result.explanations.back().at_floor &= result.verdict == Verdict::Correct;
    if (i > 0) add_further_causes(result.explanations[0], result.explanations[i]);
  }
}

}  // namespace

void check_on_simulator(const Lab& lab, const Source& source, const CheckOptions& options,
                        CheckResult& result) {
  result.device_name = "simulator";
  options.progress("compiling for the simulator");
  std::future<BuildResult> debug_build =
      std::async(std::launch::async, [&] { return build_debug_ptx(lab, source, options.sandbox); });
  const BuildResult built = build_for_simulator(lab, source, options.sandbox);
  const BuildResult debug = debug_build.get();
  result.diagnostics = built.diagnostics;
  if (!built.ok()) {
    result.verdict = Verdict::CompileError;
    return;
  }

  options.progress("simulating the small cases");
  SimulatorSetup setup{{}, kStallLimit};
  if (debug.ok()) {
    setup.debug_ptx = {debug.product};
  } else {
    result.notes.emplace_back(note::Simple::NoDebugBuild);
  }
  // The small cases keep only one core busy, so the benchmarks are sampled beside them.
  std::future<Sampled> sampled;
  if (options.timed)
    sampled = std::async(std::launch::async, [&] {
      return sample_benchmarks(lab, built.product, setup, options.sandbox);
    });
  Runner runner(setup, options.sandbox);
  CaseChecker checker(lab, runner);
  checker.attempt("", [&] { runner.load(built.product); });
  for_small_cases(lab, options, [&](const Dataset& data) {
    sim::LaunchOptions checking;
    checking.run_debug_build = data.spec().output().shape.cells() <= kLargestDebugCase;
    checking.debug_work_limit = kDebugWorkLimit;
    checking.block_work_limit = kLongestBlock;
    checker.attempt("", [&] { runner.set_launch_options(checking); });
    checker.run(data);
    ++result.cases;
  });
  if (checker.clean()) count_targets(lab, runner, checker, result);
  checker.report(result);
  if (!options.timed || !(checker.clean() || options.explain_wrong)) return;
  options.progress("sampling the benchmark");
  explain_benchmarks(lab, sampled.get(), options, result);
}

}  // namespace warplab
