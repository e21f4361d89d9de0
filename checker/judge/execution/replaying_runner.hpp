// Runs untrusted code on the simulator, in two processes.
//
// The student's process runs their host code, and records what it does to the device. The checker's
// own process has none of their host code, and replays the recording. Outputs, findings and
// counters come from that second process, so nothing is gained by tampering with the first.
#pragma once

#include <memory>

#include "judge/execution/runner.hpp"

namespace warplab {

// Such a pair if the set-up has a fat binary, and otherwise a single process.
std::unique_ptr<Runner> start_simulator(const SimulatorSetup& setup, const Confinement* sandbox);

}  // namespace warplab
