// Running a grid until an attempt holds. machine/launch.hpp says why one may not.
#pragma once

#include <functional>

#include "simulator/observers/counters/profiler.hpp"
#include "simulator/observers/races/shadow.hpp"
#include "simulator/observers/sampling/touched_bytes.hpp"
#include "simulator/observers/sampling/traffic.hpp"

namespace warplab::sim {

struct Job {
  Device& device;
  const Program& program;
  const LaunchShape& shape;
  Region& arguments;
  bool checks_races = true;
  bool counts = false;
  bool notes_traffic = false;
  std::optional<TouchRecorder::Reads> notes_touches;
  AttemptOptions options;
  std::vector<uint64_t> sample;  // the blocks to run; none for all
  // If it is set, it adds further observers, which hear of each event after the usual ones.
  std::function<void(Launch::Observers&)> add_observers;
};

struct Run {
  std::shared_ptr<GlobalShadow> shadow;
  std::unique_ptr<Profiler> profiler;
  std::unique_ptr<SampleTraffic> traffic;
  std::unique_ptr<TouchRecorder> touches;
  std::unique_ptr<Launch> launch;
  std::optional<Fault> fault;
};

// A run of a -G build that could not be undone is not made, and has no launch.
Run run(Job job);

// Blocks from all over a grid, in an order of which any first part is spread evenly.
std::vector<uint64_t> sample_of(const Dim3& grid, const Sampling& sampling);

}  // namespace warplab::sim
