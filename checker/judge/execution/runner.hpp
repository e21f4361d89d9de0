// The checker's end of a runner process.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "judge/execution/simulation.hpp"
#include "model/protocol/runner_protocol.hpp"
#include "model/protocol/simulator_hooks.hpp"

namespace warplab {

// Thrown when the student's code crashes, hangs or leaves a CUDA error. The runner is then useless.
struct RunnerFailure {
  Outcome outcome;
};

struct Device {
  std::string name;
  int capability = 0;      // 90 for 9.0
  int count = 0;           // of all the GPUs that can be used
  bool exclusive = false;  // only one process at a time may use it
};

class Runner {
 public:
  // Starts a runner on the GPU, or with a set-up on the simulator. Throws Error, with the runtime's
  // reason, if there is no GPU to use.
  explicit Runner(const std::optional<SimulatorSetup>& setup = {},
                  const Confinement* sandbox = nullptr);

  bool simulated() const { return simulation_.has_value(); }
  // What the simulator has said since the last call; nothing on a GPU.
  SimulatorReport simulator_report() {
    return simulation_ ? simulation_->read() : SimulatorReport();
  }
  // For the simulator only.
  void set_launch_options(sim::LaunchOptions options);
  std::optional<SourceLine> last_store(uint64_t address);

  const Device& device() const { return device_; }
  const std::string& printed() const { return process_->output(); }

  void load(const fs::path& module);
  // Needed before anything is timed.
  void load_stopwatch(const fs::path& module);
  uint64_t allocate(size_t size);
  void release(uint64_t address);
  void fill(uint64_t address, size_t size, uint8_t value);
  void write(uint64_t address, const std::vector<uint8_t>& bytes);
  // Fills `size` bytes with copies of their first `period`.
  void repeat(uint64_t address, size_t size, size_t period);
  std::vector<uint8_t> read(uint64_t address, size_t size);

  void prepare(const protocol::Call& call);
  void launch(const protocol::Call& call);
  // The bytes that the last launch() copied from the device to the host. For the simulator only.
  uint64_t downloaded() const { return downloaded_; }
  protocol::Timing time(const protocol::Call& call);
  protocol::Timing time_floor(Floor floor, size_t bytes_moved);

 private:
  // What the runner is doing, for the message if it fails.
  enum class Direction : uint8_t { Send, Receive };
  enum class Phase : uint8_t { Starting, Ours, Loading, Preparing, Launching, Running };

  protocol::Reply ask(Phase phase, const protocol::Request& request, const void* payload = nullptr,
                      size_t size = 0);
  void enter(Phase phase);
  protocol::Reply await_reply();
  void transfer(void* data, size_t size, Direction direction);
  void fail_if_explained();
  [[noreturn]] void fail(const ProcessEnd& end);
  [[noreturn]] void fail(const protocol::Reply& reply);

  std::optional<Simulation> simulation_;
  std::optional<TemporaryFolder> scratch_;  // in a sandbox
  Descriptor channel_;
  std::unique_ptr<Process> process_;
  Device device_;
  Phase phase_ = Phase::Starting;
  TimeBudget budget_;
  uint64_t downloaded_ = 0;
};

}  // namespace warplab
