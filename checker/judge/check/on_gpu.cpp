#include "judge/check/on_gpu.hpp"

#include <algorithm>
#include <future>
#include <memory>
#include <optional>
#include <utility>

#include "judge/check/case_series.hpp"
#include "judge/check/counted_case.hpp"
#include "judge/compile/module.hpp"
#include "judge/execution/gpu.hpp"
#include "judge/timing/gpu_tools.hpp"
#include "judge/timing/rounds.hpp"
#include "model/lab/catalog.hpp"

namespace warplab {
namespace {

// One benchmark. Its data can be made again from the seed.
struct TimedBenchmark {
  Case spec;
  uint64_t seed = 0;
  RoundTimes times;

  Dataset data() const { return {spec, Random(seed), Dataset::Layout::Benchmark}; }
};

bool is_timed(const Lab& lab, const CheckOptions& options) {
  return options.timed && !options.only_case && can_time_reference(lab);
}

std::vector<Baseline> reference_and_starter(const Lab& lab) {
  return {{"reference", build_course_kernel(lab, reference_file(lab))}, starter_baseline(lab)};
}

// Nothing if the kernel fails it.
std::optional<TimedBenchmark> time_benchmark(const Lab& lab, const Case& spec, CaseChecker& checker,
                                             Random& random) {
  const std::vector<Baseline> alongside =
      checker.runner().device().exclusive ? std::vector<Baseline>() : reference_and_starter(lab);
  TimedBenchmark benchmark{spec, random.next()};
  const Dataset data = benchmark.data();
  checker.attempt(spec.name, [&] {
    DeviceCase buffers(checker.runner(), data);
    buffers.launch();  // a hang or a fault is easier to name here than under the stopwatch
    RoundTimes& times = benchmark.times = time_rounds(lab, data, &buffers, alongside, random);
    if (times.wrong) {
      checker.record(spec.name + ", a timed run", std::move(*times.wrong));
      return;
    }
    checker.judge(buffers, times.last_shift, spec.name);
    buffers.release();
  });
  return checker.clean() ? std::optional(benchmark) : std::nullopt;
}

std::vector<TimedBenchmark> time_student(const Lab& lab, const NumberedCases& cases,
                                         CaseSeries& series, const CheckOptions& options) {
  fs::path stopwatch = build_stopwatch();
  if (options.sandbox != nullptr) stopwatch = options.sandbox->share(stopwatch);
  // Unlike the simulator's, these benchmarks' settings come from the seed.
  Random random(options.seed);
  const std::vector<Case> specs = lab.benchmarks(random);
  const std::vector<const NumberedCase*> numbered = cases_of_kind(cases, CaseKind::Benchmark);
  std::vector<TimedBenchmark> timed;
  for (size_t i = 0; i < std::min(specs.size(), numbered.size()) && series.all_passed(); ++i) {
    options.progress("timing " + specs[i].name);
    series.run(*numbered[i], [&](CaseChecker& checker) {
      if (i == 0) checker.attempt("", [&] { checker.runner().load_stopwatch(stopwatch); });
      if (auto benchmark = time_benchmark(lab, specs[i], checker, random))
        timed.push_back(std::move(*benchmark));
    });
  }
  return timed;
}

// The student's runner has ended when this returns, so the GPU is free for another process.
std::vector<TimedBenchmark> run_student(const Lab& lab, const fs::path& module,
                                        const NumberedCases& cases, const CheckOptions& options,
                                        CheckResult& result) {
  CaseSeries series(
      lab, module, [&] { return std::make_unique<Runner>(std::nullopt, options.sandbox); }, options,
      result);
  for (const NumberedCase* small : cases_of_kind(cases, CaseKind::Small))
    series.run(*small, [&](CaseChecker& checker) { checker.run_small(*small); });
  const bool is_too_slow = is_too_slow_for_the_benchmark(lab, result.counted);
  for (const NumberedCase& numbered : cases) {
    // Otherwise the counted case is left to the simulator, and the benchmarks to the timing.
    const bool is_wanted =
        options.only_case ? numbered.kind != CaseKind::Small : numbered.kind == CaseKind::Limit;
    const bool fits = numbered.kind != CaseKind::Limit || can_run_whole(numbered.spec);
    if (is_wanted && fits && !is_too_slow && (series.all_passed() || options.every_case))
      series.run(numbered, [&](CaseChecker& checker) { checker.run(numbered.dataset()); });
  }
  std::vector<TimedBenchmark> timed;
  if (is_timed(lab, options) && series.all_passed() && !is_too_slow &&
      result.verdict == Verdict::Correct)
    timed = time_student(lab, cases, series, options);
  series.finish();
  return timed;
}

Speed speed_of(const Lab& lab, const TimedBenchmark& benchmark) {
  const bool timed_alone = benchmark.times.baselines.empty();
  const RoundTimes others = timed_alone
                                ? time_baselines(lab, benchmark.data(), reference_and_starter(lab),
                                                 Random(benchmark.seed))
                                : benchmark.times;
  Speed speed =
      measured_speed(benchmark.spec.name, bytes_moved(lab, benchmark.spec), benchmark.times.student,
                     others.baselines[0], others.baselines[1], others.floor);
  // A job that ends in host memory is timed with its wait, so that wait is no fault.
  const auto is_about_waiting = [](const Note& note) {
    const auto* simple = std::get_if<note::Simple>(&note);
    return simple != nullptr && *simple == note::Simple::LaunchWaitsForDevice;
  };
  if (lab.floor == Floor::Transfer)
    speed.notes.erase(std::remove_if(speed.notes.begin(), speed.notes.end(), is_about_waiting),
                      speed.notes.end());
  if (timed_alone) speed.notes.emplace_back(note::Simple::TimedOneAfterAnother);
  return speed;
}

}  // namespace

void check_on_gpu(const Lab& lab, const Source& source, const NumberedCases& cases,
                  const CheckOptions& options, CheckResult& result) {
  const Device& device = require_gpu("this");
  result.on_gpu = true;
  result.device_name = device.name;
  options.progress("compiling for the GPU");
  const bool timed = is_timed(lab, options);
  std::vector<std::future<fs::path>> ours;  // into the cache, while the student's file compiles
  for (const fs::path& file : {reference_file(lab), starter_file(lab)}) {
    if (timed) ours.push_back(std::async(std::launch::async, build_course_kernel, lab, file));
  }
  if (timed) ours.push_back(std::async(std::launch::async, build_stopwatch));
  const BuildResult built = build_for_gpu(lab, source, device.capability, {}, options.sandbox);
  result.diagnostics = built.diagnostics;
  if (!built.ok()) {
    result.verdict = Verdict::CompileError;
    return;
  }

  options.progress("checking the small cases on the GPU");
  std::optional<FileLock> turn;
  if (!options.gpu_lock.empty()) turn.emplace(options.gpu_lock);
  const std::vector<TimedBenchmark> benchmarks =
      run_student(lab, built.product, cases, options, result);
  if (result.verdict != Verdict::Correct) return;
  for (const TimedBenchmark& benchmark : benchmarks)
    result.speeds.push_back(speed_of(lab, benchmark));
}

}  // namespace warplab
