// Runs a sample of the blocks of a case that is too large to run whole, and judges what it can.
#pragma once

#include <functional>
#include <memory>

#include "judge/execution/device_case.hpp"

namespace warplab {

// A student's kernel, built for the simulator.
struct SimulatedKernel {
  const Lab& lab;
  fs::path module;
  SimulatorSetup setup;
  const Confinement* sandbox = nullptr;
  // If it is set, it may look at the buffers after each sample, and gets the sample's findings.
  std::function<void(DeviceCase&, const std::vector<SampledLaunch>&, const std::vector<Finding>&)>
      inspect_sample;
};

struct Sample {
  Case spec;
  std::vector<Finding> findings;   // these are certain
  bool is_doubtful = false;        // something looks wrong, and only a whole run can tell
  std::optional<Problem> problem;  // if the sample could not be finished
  Profiles launches;               // if it was counted
  sim::Transfers transfers;
  double work = 0;            // that all the blocks would do, estimated
  bool is_scaled_up = false;  // from the counted case. See Lab::starter_is_one_block
  Timeline timeline;          // if the lab has a scale model
};

class Sampler {
 public:
  explicit Sampler(SimulatedKernel kernel) : kernel_(std::move(kernel)) {}

  // Blocks from all over each grid, with their counters.
  Sample sample_benchmark(const Case& spec);
  // A few blocks, starting with each grid's last.
  Sample sample_limit(const Case& spec);

 private:
  std::optional<Sample> scale_up_one_block(const Case& spec, const sim::LaunchOptions& options);
  Sample run_scale_model(const Case& spec);
  Sample run(const Case& spec, const sim::LaunchOptions& options);

  SimulatedKernel kernel_;
  std::unique_ptr<Runner> runner_;  // started again after a failure
};

}  // namespace warplab
