// The main job: is this file right, and how fast is it?
#pragma once

#include <functional>
#include <optional>

#include "judge/compile/nvcc.hpp"
#include "judge/results/result.hpp"
#include "support/status.hpp"

namespace warplab {

enum class Backend : uint8_t {
  Best,  // the GPU with the simulator's findings, or with no GPU the simulator
  Gpu,   // the same, but it is an error to have no GPU
  GpuAlone,
  Simulator,
};

struct CheckOptions {
  Backend backend = Backend::Best;
  uint64_t seed = 0;
  bool timed = true;
  bool thorough = false;       // the simulator runs the benchmarks whole
  bool explain_wrong = false;  // profile the benchmarks even if the output is wrong
  DeviceProfile profile = h100_profile();
  StatusCallback progress = [](const std::string&) {};

  // Runs only the case of that number, and fills in CheckResult::case_view. Such a result has no
  // speeds, and is never complete.
  std::optional<int> only_case;

  // For grading. With `every_case`, a kernel that fails still gets a result for each case, and its
  // targets are counted if it passes the counted case. docs/checking.md gives the rules.
  bool every_case = false;
  int rounds = 1;            // of the small cases, each with other data
  std::vector<Shape> sizes;  // of further cases
  const Confinement* sandbox =
      nullptr;        // with one, nothing that the student's process says is trusted
  fs::path gpu_lock;  // if there is one, it is held while the GPU is in use
};

// Gives findings that have no line the line of `launch`.
void place_findings(CheckResult& result, const Source& source);

// Merges the simulator's findings on the same kernel into a GPU's result.
void add_what_the_gpu_missed(const CheckResult& simulated, CheckResult& on_gpu);

// Throws Error only for faults of ours or of the machine, and if there is no such `only_case`.
CheckResult check(const Lab& lab, const Source& source, const CheckOptions& options);

}  // namespace warplab
