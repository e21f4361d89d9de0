// The simulator against the GPU, output for output. WARPLAB_MUTANTS may name a folder from
// `mutation/run.py --keep`, whose kernels are then compared too.
#include <fmt/format.h>

#include <cmath>

#include "judge/check/case_checker.hpp"
#include "judge/compile/module.hpp"
#include "judge/timing/rounds.hpp"
#include "report/text/terminal.hpp"
#include "support/parallel.hpp"
#include "tests/helpers.hpp"

namespace warplab::testing {
namespace {

OutputRows output_of(Runner& runner, const Dataset& data) {
  DeviceCase device_case(runner, data);
  device_case.launch();
  OutputRows rows = device_case.whole_output();
  device_case.release();
  return rows;
}

// The first difference, or "".
std::string disagreement(const Lab& lab, const fs::path& file) {
  const Source source = load_source(file);
  // Filtered samples agree to a 4096th of their range, so a byte may round the other way.
  const double allowed = contains(source.text, "cudaFilterModeLinear") ? 1 : 0;
  Runner gpu;
  Runner simulator{SimulatorSetup{}};
  std::string found;
  try {
    gpu.load(build_course_kernel(lab, file));
    simulator.load(build_for_simulator(lab, source).required(file));
    for (const NumberedCase& small : small_cases(lab, simulated().seed)) {
      const Dataset data = small.dataset();
      // Atomics add in any order, and a sum of fractions depends on it.
      if (contains(source.text, "atomicAdd") &&
          (contains(data.spec().name, "fractions") || contains(data.spec().name, "large")))
        continue;
      const Buffer& out = data.spec().output();
      const OutputRows real = output_of(gpu, data);
      const OutputRows ours = output_of(simulator, data);
      const size_t pitch = data.pitch(data.buffer_count() - 1);
      for (size_t row = 0; row < real.bytes.size() && found.empty(); row += pitch) {
        for (int i = 0; i < out.row_values(); ++i) {
          const double a = load_element(out.element, &real.bytes[row], i);
          const double b = load_element(out.element, &ours.bytes[row], i);
          const bool same =
              a == b ? std::signbit(a) == std::signbit(b) : std::abs(a - b) <= allowed;
          if (!same && !(std::isnan(a) && std::isnan(b)))
            found = fmt::format("{}: {} on the GPU, {} simulated", data.spec().name, a, b);
        }
      }
    }
  } catch (const RunnerFailure& failure) {
    return outcome_text(failure.outcome, Style());
  }
  return found;
}

}  // namespace

TEST_SUITE("gpu") {
  TEST_CASE("the simulator and the GPU give the same output") {
    for (const Lab& lab : all_labs()) {
      std::vector<fs::path> files = ladder_of(lab);
      for (const fs::path& file : other_solutions(lab)) files.push_back(file);
      if (const fs::path mutants = environment("WARPLAB_MUTANTS"); !mutants.empty()) {
        for (const fs::path& file : files_in(mutants / lab.name, ".cu")) files.push_back(file);
      }
      std::vector<std::string> found(files.size());
      parallel_for(
          files.size(), [&](size_t i) { found[i] = disagreement(lab, files[i]); },
          std::min(core_count(), 8));
      for (size_t i = 0; i < files.size(); ++i) CHECK_MESSAGE(found[i] == "", files[i]);
      MESSAGE(lab.name, ": ", files.size(), " kernels compared");
    }
  }
}

}  // namespace warplab::testing
