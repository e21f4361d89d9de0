#include "judge/execution/replaying_runner.hpp"

namespace warplab {
namespace {

SimulatorSetup recording_setup(SimulatorSetup setup) {
  setup.records = true;
  setup.fat_binary.clear();
  return setup;
}

// The base class is the trusted process. Both get the same device buffers, at the same addresses.
// Host buffers exist only in the student's process. If that process fails, its word is taken.
// docs/sandbox.md says what that leaves open.
class ReplayingRunner final : public Runner {
 public:
  ReplayingRunner(const SimulatorSetup& setup, const Confinement* sandbox)
      : Runner(setup, sandbox), student_(recording_setup(setup), sandbox) {}

  const std::string& printed() const override { return student_.printed(); }

  void load(const fs::path& module) override {
    student_.load(module);
    replay({}, student_.take_recording());
  }
  void prepare(const protocol::Call& call) override {
    student_.prepare(call);
    replay(call, student_.take_recording());
  }
  void launch(const protocol::Call& call) override {
    student_.launch(call);
    replay(call, student_.take_recording());
  }

  Address allocate(size_t size, bool on_host) override {
    const Address address = student_.allocate(size, on_host);
    return on_host ? address : Runner::allocate(size, on_host);
  }
  void release(Address address) override {
    student_.release(address);
    if (!address.on_host) Runner::release(address);
  }
  void fill(Address address, size_t size, uint8_t value) override {
    student_.fill(address, size, value);
    if (!address.on_host) Runner::fill(address, size, value);
  }
  void write(Address address, const std::vector<uint8_t>& bytes) override {
    student_.write(address, bytes);
    if (!address.on_host) Runner::write(address, bytes);
  }
  void repeat(uint64_t address, size_t period) override {
    student_.repeat(address, period);
    Runner::repeat(address, period);
  }
  std::vector<uint8_t> read(Address address, size_t size) override {
    return address.on_host ? student_.read(address, size) : Runner::read(address, size);
  }

  void set_launch_options(sim::LaunchOptions options) override {
    Runner::set_launch_options(options);
    options.count = options.run_debug_build = options.timeline = false;
    student_.set_launch_options(options);
  }

  // Only the student's process knows of refused calls, and of what the host code itself does.
  SimulatorReport simulator_report() override {
    SimulatorReport report = Runner::simulator_report();
    SimulatorReport own = student_.simulator_report();
    for (const Finding& finding : own.findings) {
      if (std::holds_alternative<finding::FailedCall>(finding.details) ||
          std::holds_alternative<finding::StreamRace>(finding.details))
        report.add(finding);
    }
    report.warnings = std::move(own.warnings);
    return report;
  }

 private:
  Runner student_;
};

}  // namespace

std::unique_ptr<Runner> start_simulator(const SimulatorSetup& setup, const Confinement* sandbox) {
  if (setup.fat_binary.empty()) return std::make_unique<Runner>(setup, sandbox);
  return std::make_unique<ReplayingRunner>(setup, sandbox);
}

}  // namespace warplab
