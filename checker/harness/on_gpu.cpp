#include "harness/on_gpu.hpp"

#include <future>

#include "compile/module.hpp"
#include "harness/examiner.hpp"
#include "harness/gpu.hpp"
#include "lab/catalog.hpp"
#include "timing/race.hpp"

namespace warplab {
namespace {

void time_benchmarks(const Lab& lab, Child& child, Examiner& examiner, const CheckOptions& options,
                     std::vector<Speed>& speeds) {
  Rival reference("reference", build_ours(lab, reference_file(lab)));
  Rival starter("starter", build_ours(lab, starter_file(lab)));
  Random random(options.seed);
  for (const Case& spec : lab.benchmarks(random)) {
    if (!examiner.clean()) return;
    options.progress("timing " + spec.name);
    const Dataset data(spec, Random(random.next()), Dataset::Layout::Benchmark);
    examiner.attempt(spec.name, [&] {
      Stage stage(child, data);
      stage.launch();  // a hang or a fault is easier to name here than under the stopwatch
      Race race(lab, data, {&reference, &starter}, random);
      if (std::optional<Comparison> wrong = race.run(&stage)) {
        examiner.record(spec.name + " (a timed run)", std::move(*wrong));
        return;
      }
      examiner.judge(stage, race.last_shift());
      stage.release();
      speeds.push_back(measured_speed(spec.name, bytes_moved(lab, spec), race.guest(),
                                      race.rival(0), race.rival(1), race.floor()));
    });
  }
}

}  // namespace

void check_on_gpu(const Lab& lab, const Source& source, const CheckOptions& options,
                  CheckResult& result) {
  const Device& device = require_gpu("this");
  result.on_gpu = true;
  result.device_name = device.name;
  options.progress("compiling for the GPU");
  const bool timed = options.timed && can_race(lab);
  std::vector<std::future<fs::path>> ours;  // into the cache, while the student's file compiles
  for (const fs::path& file : {reference_file(lab), starter_file(lab)}) {
    if (timed) ours.push_back(std::async(std::launch::async, build_ours, lab, file));
  }
  const Built built = build_for_gpu(lab, source, device.capability, {}, options.sandbox);
  result.diagnostics = built.diagnostics;
  if (!built.ok()) {
    result.verdict = Verdict::CompileError;
    return;
  }

  options.progress("checking the small cases on the GPU");
  std::optional<FileLock> turn;
  if (!options.gpu_lock.empty()) turn.emplace(options.gpu_lock);
  Child child({}, options.sandbox);
  Examiner examiner(lab, child);
  examiner.attempt("", [&] { child.load(built.product); });
  result.cases = 0;
  for_small_cases(lab, options, [&](const Dataset& data) {
    examiner.run(data);
    ++result.cases;
  });
  std::vector<Speed> speeds;
  if (timed && examiner.clean() && result.verdict == Verdict::Correct) {
    time_benchmarks(lab, child, examiner, options, speeds);
    result.cases += static_cast<int>(speeds.size());
  }
  examiner.report(result);
  if (result.verdict == Verdict::Correct) result.speeds = speeds;
}

}  // namespace warplab
