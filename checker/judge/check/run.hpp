// Any CUDA program, on the simulator.
#pragma once

#include <functional>
#include <map>

#include "judge/compile/program.hpp"
#include "judge/results/result.hpp"
#include "model/protocol/simulator_messages.hpp"

namespace warplab {

struct RunOptions {
  ProgramSources sources;
  std::vector<std::string> arguments;
  double host_seconds = 30;  // the time that kernels take is not counted
  bool capture = false;      // keep its output in the result, and give it no input
  std::map<std::string, std::string> environment;
  DeviceProfile profile = h100_profile();
  // Once a run has lasted a while, these get each new finding, and its progress now and then.
  std::function<void(const Finding&)> on_finding;
  std::function<void(const RunProgress&, double seconds)> on_progress;
};

struct RunResult : Outcome {
  std::optional<int> exit_code;  // none if it never ran
  Diagnostics diagnostics;
  Explanation explanation;
  Timeline timeline;
  DeviceProfile profile;
};

// On Ctrl-C it returns what has been found so far, with the problem StoppedByUser.

RunResult run_program(const RunOptions& options);

}  // namespace warplab
