// Sends messages to the checker. model/protocol/simulator_messages.hpp lists them.
#pragma once

#include "model/protocol/simulator_messages.hpp"
#include "simulator/machine/launch.hpp"

namespace warplab::sim {

void send_message(const SimulatorMessage& message);
Finding finding_of(const Launch& launch, const LaunchFinding& found);
void send_finding(const Launch& launch, const LaunchFinding& found);

// Ends the process.
[[noreturn]] void give_up();

// While one exists, the checker's clock for host code stands still.
class Busy {
 public:
  Busy();
  Busy(const Busy&) = delete;
  Busy& operator=(const Busy&) = delete;
  ~Busy();

  static bool is_on();
};

}  // namespace warplab::sim
