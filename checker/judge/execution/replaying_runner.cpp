#include "judge/execution/replaying_runner.hpp"

#include <map>

namespace warplab {
namespace {

SimulatorSetup recording_setup(SimulatorSetup setup) {
  setup.records = true;
  setup.fat_binary.clear();
  return setup;
}

// The base class is the trusted process. Both get the same buffers, at the same addresses. If the
// student's process fails, its word is taken. docs/sandbox.md says what that leaves open.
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

  uint64_t allocate(size_t size) override {
    student_.allocate(size);
    return Runner::allocate(size);
  }
  uint64_t allocate_on_host(size_t size) override {
    const uint64_t address = student_.allocate_on_host(size);
    host_buffers_[address] = size;
    return address;
  }
  void release(uint64_t address) override {
    student_.release(address);
    if (host_buffers_.erase(address) == 0) Runner::release(address);
  }
  void fill(uint64_t address, size_t size, uint8_t value) override {
    student_.fill(address, size, value);
    if (!is_on_host(address)) Runner::fill(address, size, value);
  }
  void write(uint64_t address, const std::vector<uint8_t>& bytes) override {
    student_.write(address, bytes);
    if (!is_on_host(address)) Runner::write(address, bytes);
  }
  void repeat(uint64_t address, size_t period) override {
    student_.repeat(address, period);
    Runner::repeat(address, period);
  }
  std::vector<uint8_t> read(uint64_t address, size_t size) override {
    return is_on_host(address) ? student_.read(address, size) : Runner::read(address, size);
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
  bool is_on_host(uint64_t address) const {
    const auto after = host_buffers_.upper_bound(address);
    return after != host_buffers_.begin() &&
           address - std::prev(after)->first < std::prev(after)->second;
  }

  Runner student_;
  std::map<uint64_t, size_t>
      host_buffers_;  // their sizes. They exist only in the student's process
};

}  // namespace

std::unique_ptr<Runner> start_simulator(const SimulatorSetup& setup, const Confinement* sandbox) {
  if (setup.fat_binary.empty()) return std::make_unique<Runner>(setup, sandbox);
  return std::make_unique<ReplayingRunner>(setup, sandbox);
}

}  // namespace warplab
