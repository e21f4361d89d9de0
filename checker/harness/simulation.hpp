// The checker's end of a process that runs on the simulator.
#pragma once

#include <optional>

#include "analysis/profile.hpp"
#include "harness/result.hpp"
#include "support/process.hpp"

namespace warplab {

class Sandbox;

struct SimulatorSetup {
  std::vector<fs::path> debug_ptx;  // from -G builds of the same sources
  std::optional<uint64_t> patience;
  bool count = false;
  bool rehearse = false;
};

// What the simulator has said.
struct Tidings {
  std::vector<Finding> findings;     // one for each kind and line
  std::vector<Finding> provisional;  // they count only if the program fails
  std::optional<Finding> unsupported;
  std::optional<Finding> stopped;  // what ended a kernel or the program, where that is no finding
  std::optional<Finding> last_store;
  std::vector<std::string> notes;
  Profiles launches;

  // The findings and the notes, and the verdict if something was unsupported.
  Outcome outcome() const;
  std::string why_stopped() const;
};

class Simulation {
 public:
  // Makes the command load the simulator in place of the CUDA runtime.
  Simulation(const SimulatorSetup& setup, Command& command, const Sandbox* sandbox = nullptr);

  // Whether it is running a kernel, which is our time and not the host code's.
  bool busy() const;

  // All that is new since the last call.
  Tidings read();

 private:
  const Sandbox* sandbox_;
  Descriptor file_;
  Descriptor folder_;
  size_t position_ = 1;
};

}  // namespace warplab
