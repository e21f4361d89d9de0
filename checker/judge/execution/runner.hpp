// The checker's end of a runner process.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "judge/execution/simulation.hpp"
#include "model/protocol/runner_protocol.hpp"
#include "model/protocol/simulator_hooks.hpp"
#include "support/error.hpp"

namespace warplab {

// Thrown when the student's code crashes, hangs or leaves a CUDA error. The runner is then useless.
struct RunnerFailure {
  Outcome outcome;
};

// The device cannot hold the lab's own buffers.
class OutOfDeviceMemory : public Error {
 public:
  using Error::Error;
};

struct Device {
  std::string name;
  int capability = 0;      // 90 for 9.0
  int count = 0;           // of all the GPUs that can be used
  bool exclusive = false;  // only one process at a time may use it
};

// A place in a runner's memory.
struct Address {
  uint64_t value = 0;
  bool on_host = false;

  Address operator+(uint64_t bytes) const { return {value + bytes, on_host}; }
  Address operator-(uint64_t bytes) const { return {value - bytes, on_host}; }
};

class Runner {
 public:
  // Starts a runner on the GPU, or with a set-up on the simulator. Throws Error, with the runtime's
  // reason, if there is no GPU to use.
  explicit Runner(const std::optional<SimulatorSetup>& setup = {},
                  const Confinement* sandbox = nullptr);

  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  virtual ~Runner() = default;

  bool simulated() const { return simulation_.has_value(); }
  const Device& device() const { return device_; }
  virtual const std::string& printed() const { return process_->output(); }

  virtual void load(const fs::path& module);
  virtual Address allocate(size_t size, bool on_host);
  virtual void release(Address address);
  virtual void fill(Address address, size_t size, uint8_t value);
  virtual void write(Address address, const std::vector<uint8_t>& bytes);
  virtual std::vector<uint8_t> read(Address address, size_t size);
  virtual void prepare(const protocol::Call& call);
  virtual void launch(const protocol::Call& call);

  // For the simulator only.
  virtual void set_launch_options(sim::LaunchOptions options);
  // Fills an allocation with copies of its first `period` bytes.
  virtual void repeat(uint64_t address, size_t period);
  std::optional<SourceLine> last_store(uint64_t address);
  // What the simulator has said since the last call. On a GPU, that is nothing.
  virtual SimulatorReport simulator_report() {
    return simulation_ ? simulation_->read() : SimulatorReport();
  }
  // What the last launch() moved.
  const sim::Transfers& transfers() const { return transfers_; }
  std::string take_recording() { return simulation_ ? simulation_->take_recording() : ""; }
  void replay(const protocol::Call& call, const std::string& recording);

  // For a tool that makes kernels far slower, as Compute Sanitizer does.
  void allow_seconds_per_call(double seconds) { student_seconds_ = seconds; }

  // For a GPU only. The stopwatch must be loaded first.
  void load_stopwatch(const fs::path& module);
  protocol::Timing time(const protocol::Call& call);
  protocol::Timing time_floor(const Lab& lab, const Case& spec);

 private:
  enum class Direction : uint8_t { Send, Receive };
  // What the runner is doing, for the message if it fails.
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
  double student_seconds_ = 10;   // for one call of theirs, and again for its kernels
  double simulator_seconds_ = 0;  // for the kernels of one call
  sim::Transfers transfers_;
};

}  // namespace warplab
