#include "judge/check/on_gpu.hpp"

#include <algorithm>
#include <future>

#include "judge/cases/case_list.hpp"
#include "judge/check/case_checker.hpp"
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

std::vector<Baseline> reference_and_starter(const Lab& lab) {
  return {{"reference", build_course_kernel(lab, reference_file(lab))}, starter_baseline(lab)};
}

std::vector<TimedBenchmark> time_student(const Lab& lab, Runner& runner, CaseChecker& checker,
                                         const CheckOptions& options) {
  const fs::path stopwatch = build_stopwatch();
  checker.attempt("", [&] {
    runner.load_stopwatch(options.sandbox != nullptr ? options.sandbox->share(stopwatch)
                                                     : stopwatch);
  });
  const std::vector<Baseline> alongside =
      runner.device().exclusive ? std::vector<Baseline>() : reference_and_starter(lab);

  std::vector<TimedBenchmark> timed;
  Random random(options.seed);
  for (const Case& spec : lab.benchmarks(random)) {
    if (!checker.clean()) break;
    options.progress("timing " + spec.name);
    TimedBenchmark benchmark{spec, random.next()};
    const Dataset data = benchmark.data();
    checker.attempt(spec.name, [&] {
      DeviceCase buffers(runner, data);
      buffers.launch();  // a hang or a fault is easier to name here than under the stopwatch
      RoundTimes& times = benchmark.times = time_rounds(lab, data, &buffers, alongside, random);
      if (times.wrong) {
        checker.record(spec.name + " (a timed run)", std::move(*times.wrong));
        return;
      }
      checker.judge(buffers, times.last_shift, spec.name);
      buffers.release();
      timed.push_back(benchmark);
    });
  }
  return timed;
}

// The student's runner has ended when this returns, so the GPU is free for another process.
std::vector<TimedBenchmark> run_student(const Lab& lab, const fs::path& module,
                                        const CheckOptions& options, CheckResult& result) {
  Runner runner({}, options.sandbox);
  CaseChecker checker(lab, runner);
  checker.attempt("", [&] { runner.load(module); });
  result.cases = 0;
  for_small_cases(lab, options, [&](const Dataset& data) {
    checker.run_small(data, options.seed);
    ++result.cases;
  });
  const bool is_too_slow = is_too_slow_for_the_benchmark(lab, result.counted);
  for (const Case& spec : large_limit_cases(lab)) {
    if (!checker.clean() || !can_run_whole(spec) || is_too_slow) continue;
    checker.run({spec, Random(options.seed), Dataset::Layout::Ragged});
    ++result.cases;
  }
  std::vector<TimedBenchmark> timed;
  if (options.timed && can_time_reference(lab) && checker.clean() && !is_too_slow &&
      result.verdict == Verdict::Correct)
    timed = time_student(lab, runner, checker, options);
  result.cases += static_cast<int>(timed.size());
  checker.report(result);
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

void check_on_gpu(const Lab& lab, const Source& source, const CheckOptions& options,
                  CheckResult& result) {
  const Device& device = require_gpu("this");
  result.on_gpu = true;
  result.device_name = device.name;
  options.progress("compiling for the GPU");
  const bool timed = options.timed && can_time_reference(lab);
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
  const std::vector<TimedBenchmark> benchmarks = run_student(lab, built.product, options, result);
  if (result.verdict != Verdict::Correct) return;
  for (const TimedBenchmark& benchmark : benchmarks)
    result.speeds.push_back(speed_of(lab, benchmark));
}

}  // namespace warplab
