// Counts one attempt at a launch.
#pragma once

#include "simulator/observers/counters/counter_table.hpp"
#include "simulator/ptx/fat_binary.hpp"

namespace warplab::sim {

class Profiler {
 public:
  void attach(Block& block, Launch::Observers& observers);

  // Call once, when the launch has ended. Counts are scaled up to the whole grid.
  LaunchProfile finish(Launch& launch, const ptx::Resources& resources, bool with_samples);

  // Kept only for a -G build.
  const Readers& readers() const { return readers_; }
  bool has_read(Region* region) const;

 private:
  void measure_footprint(LaunchProfile& profile, double stored_bytes) const;

  std::deque<CounterTable> tables_;
  Footprint footprint_;
  Readers readers_;
  BlockChain chain_;
};

}  // namespace warplab::sim
