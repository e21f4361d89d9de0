#include "harness/on_simulator.hpp"

#include <future>

#include "compile/module.hpp"
#include "harness/examiner.hpp"

namespace warplab {
namespace {

// Far more than any honest kernel needs on a small case, and about a second's work.
constexpr uint64_t kPatience = 100'000'000;
// Unoptimised code is many times slower, and what it alone shows is there at any size.
constexpr size_t kLargestRehearsed = 3000;  // cells of output

}  // namespace

void check_on_simulator(const Lab& lab, const Source& source, const CheckOptions& options,
                        CheckResult& result) {
  result.device_name = "simulator";
  options.progress("compiling for the simulator");
  std::future<Built> debug_build =
      std::async(std::launch::async, [&] { return build_debug_ptx(lab, source); });
  const Built built = build_for_simulator(lab, source);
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
  Child child(setup);
  Examiner examiner(lab, child);
  examiner.attempt("", [&] { child.load(built.product); });
  for (const Dataset& data : small_cases(lab, options.seed)) {
    examiner.attempt(
        "", [&] { child.set_effort({data.spec().output().shape.cells() <= kLargestRehearsed}); });
    examiner.run(data);
    ++result.cases;
  }
  examiner.report(result);
}

}  // namespace warplab
