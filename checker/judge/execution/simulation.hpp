// The checker's end of a process that runs on the simulator.
#pragma once

#include <optional>

#include "judge/execution/simulator_report.hpp"
#include "support/process.hpp"

namespace warplab {

struct SimulatorSetup {
  std::vector<fs::path> debug_ptx;  // from -G builds of the same sources
  // simulator_environment.hpp describes these.
  std::optional<uint64_t> stall_limit;
  bool count = false;
  bool run_debug_build = false;
  bool records = false;
  std::string profile;           // the text of a device profile, or "" for the H100's
  fs::path fat_binary;           // for a process that replays another's recording
  bool whole_benchmark = false;  // its kernels get far more time
  fs::path trace_folder;         // if there is one, the copy of the simulator that traces is used
};

class Simulation {
 public:
  // Makes the command load the simulator in place of the CUDA runtime.
  Simulation(const SimulatorSetup& setup, Command& command, const Confinement* sandbox = nullptr);

  // Whether it is running a kernel, which is our time and not the host code's.
  bool busy() const;

  // All that is new since the last call.
  SimulatorReport read();
  void read_into(SimulatorReport& report);
  std::string take_recording();

 private:
  const Confinement* sandbox_;
  Descriptor file_;
  Descriptor folder_;
  Descriptor recording_;
  size_t position_ = 1;
};

}  // namespace warplab
