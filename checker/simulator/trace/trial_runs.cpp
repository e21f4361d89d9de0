#include "simulator/trace/trial_runs.hpp"

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <numeric>

#include "simulator/host/messages.hpp"
#include "simulator/machine/block.hpp"

namespace warplab::sim {
namespace {

// A GPU may run blocks in any order, so any block may run first and alone. But to show what the
// findings came from, blocks that exchange values through atomics keep the simulator's usual order.
std::vector<uint64_t> blocks_to_run(const Job& job, const Trial& trial) {
  const Program& program = trial.program;
  if (trial.blocks.empty()) return job.sample;
  const bool is_sample = !job.sample.empty();
  if (!is_sample && (job.shape.cooperative != 0 || program.polls || program.reads_flags)) return {};
  const auto is_strong = [](const Op& op) { return op.strong; };
  if (is_sample || std::none_of(program.ops.begin(), program.ops.end(), is_strong))
    return {trial.blocks.begin(), trial.blocks.end()};
  std::vector<uint64_t> up_to_the_last(*trial.blocks.rbegin() + 1);
  std::iota(up_to_the_last.begin(), up_to_the_last.end(), 0);
  return up_to_the_last;
}

class StoreFinder : public Observer {
 public:
  StoreFinder(const ArrayOffset& byte, std::optional<NearestStore>& nearest)
      : byte_(byte), nearest_(nearest) {}

  void on_access(Warp& warp, const Access& access) override {
    if (access.request.type == AccessType::Read || !(access.region.name == byte_.array)) return;
    for_lanes(access.lanes, [&](int lane) {
      const auto first = static_cast<int64_t>(access.offset(lane));
      const int64_t closest = std::clamp(byte_.offset, first, first + access.request.size - 1);
      const int64_t distance = std::abs(closest - byte_.offset);
      if (!nearest_ || distance <= nearest_->distance)
        nearest_ = {warp.block().index(), warp.thread(lane), {byte_.array, closest}, distance};
    });
  }

 private:
  const ArrayOffset& byte_;
  std::optional<NearestStore>& nearest_;
};

}  // namespace

Run run_trial(const Job& job, const Trial& trial) {
  Job own{job.device, trial.program, job.shape, job.arguments, job.checks_races};
  // With these options no attempt is ever made twice, so observers see each event once.
  own.options = trial.blocks.empty() ? job.options : AttemptOptions();
  own.options.in_order = own.options.watch_all_reads = true;
  own.options.budget = std::min(own.options.budget, trial.budget);
  own.options.block_budget = std::min(own.options.block_budget, trial.budget);
  own.sample = blocks_to_run(job, trial);
  own.add_observers = trial.add_observers;
  const uint64_t heap_used = job.device.heap_used;
  Run trial_run = run(own);
  trial_run.launch->undo_log().undo();
  job.device.heap_used = heap_used;
  return trial_run;
}

std::vector<Finding> findings_of(const Run& run, const std::optional<Finding>& sought) {
  std::vector<Finding> findings;
  for (const LaunchFinding& found : run.launch->findings().causes()) {
    const Finding finding = finding_of(*run.launch, found);
    if (!found.provisional || (sought && finding.repeats(*sought))) findings.push_back(finding);
  }
  return findings;
}

std::optional<NearestStore> find_nearest_store(const Job& job, const ArrayOffset& byte) {
  std::optional<NearestStore> nearest;
  Trial trial{job.program};
  trial.add_observers = [&](Launch::Observers& observers) {
    observers.push_back(std::make_unique<StoreFinder>(byte, nearest));
  };
  run_trial(job, trial);
  return nearest;
}

}  // namespace warplab::sim
