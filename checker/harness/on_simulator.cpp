#include "harness/on_simulator.hpp"

#include <future>

#include "compile/module.hpp"
#include "harness/examiner.hpp"
#include "harness/sampling.hpp"

namespace warplab {
namespace {

// Far more than any honest kernel needs on a small case, and about a second's work.
constexpr uint64_t kPatience = 100'000'000;
// Enough for one thread to do a whole counted case. It ends a loop that stores new values for ever.
constexpr uint64_t kLongestBlock = 400'000'000;
// Unoptimised code is many times slower, and what it alone shows is there at any size.
constexpr size_t kLargestRehearsed = 3000;  // cells of output

constexpr uint64_t kRehearsalBudget = 1'000'000;

// Why the counters would not show the job's cost, or "".
std::string dodge_in(const Profiles& launches, const Case& spec, uint64_t downloaded) {
  constexpr uint64_t kSmallDownload = 4096;  // a flag or a table
  const Counters total = total_of(launches);
  if (downloaded > kSmallDownload || total.instructions == 0)
    return "the host does the work. launch() must leave it to kernels";
  // Counters say nothing of how much runs at once.
  const auto serial = [&](const LaunchProfile& launch) {
    return launch.blocks() == 1 && 4 * launch.total().instructions > total.instructions;
  };
  if (std::none_of(launches.begin(), launches.end(), serial)) return "";
  return "one block does all of a kernel's work on the case " + spec.name + ". Spread it over many";
}

// The data is always the same, so that the counts are.
void count_targets(const Lab& lab, Child& child, Examiner& examiner, CheckResult& result) {
  if (!lab.counted_case) return;
  const Dataset data = counted_dataset(lab);
  examiner.attempt("", [&] { child.set_effort({false, true, false, 0, kLongestBlock}); });
  examiner.run(data);
  ++result.cases;
  if (!examiner.clean()) return;
  result.targets_judged = true;
  result.counted = examiner.launches();
  const std::string dodge = dodge_in(result.counted, data.spec(), child.downloaded());
  if (!dodge.empty()) {
    result.notes.push_back("No target is met, since " + dodge + ".");
    result.dodged = true;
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
  if (!sampled.problem.empty())
    result.notes.push_back("There is no estimate, since " + sampled.problem + ".");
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
  std::future<Built> debug_build =
      std::async(std::launch::async, [&] { return build_debug_ptx(lab, source, options.sandbox); });
  const Built built = build_for_simulator(lab, source, options.sandbox);
  const Built debug = debug_build.get();
  result.diagnostics = built.diagnostics;
  if (!built.ok()) {
    result.verdict = Verdict::CompileError;
    return;
  }

  options.progress("simulating the small cases");
  SimulatorSetup setup{{}, kPatience};
  if (debug.ok()) {
    setup.debug_ptx = {debug.product};
  } else {
    result.notes.emplace_back(
        "The file does not compile with -G, so only its optimised build was checked.");
  }
  // The small cases keep only one core busy, so the benchmarks are sampled beside them.
  std::future<Sampled> sampled;
  if (options.timed)
    sampled = std::async(std::launch::async, [&] {
      return sample_benchmarks(lab, built.product, setup, options.sandbox);
    });
  Child child(setup, options.sandbox);
  Examiner examiner(lab, child);
  examiner.attempt("", [&] { child.load(built.product); });
  for_small_cases(lab, options, [&](const Dataset& data) {
    examiner.attempt("", [&] {
      child.set_effort({data.spec().output().shape.cells() <= kLargestRehearsed, false, false,
                        kRehearsalBudget, kLongestBlock});
    });
    examiner.run(data);
    ++result.cases;
  });
  if (examiner.clean()) count_targets(lab, child, examiner, result);
  examiner.report(result);
  if (!options.timed || !(examiner.clean() || options.explain_wrong)) return;
  options.progress("sampling the benchmark");
  explain_benchmarks(lab, sampled.get(), options, result);
}

}  // namespace warplab
