// Any CUDA program, on the simulator.
#pragma once

#include <map>

#include "judge/compile/program.hpp"
#include "judge/results/result.hpp"

namespace warplab {

struct RunOptions {
  ProgramSources sources;
  std::vector<std::string> arguments;
  double host_seconds = 30;  // the time that kernels take is not counted
  bool capture = false;      // keep its output in the result, and give it no input
  std::map<std::string, std::string> environment;
  DeviceProfile profile = h100_profile();
};

struct RunResult : Outcome {
  std::optional<int> exit_code;  // none if it never ran
  Diagnostics diagnostics;
  Explanation explanation;
  DeviceProfile profile;
};

RunResult run_program(const RunOptions& options);

}  // namespace warplab
