// Notes what each block of a sample loads and stores, so that the checker can tell whether the
// whole grid would do its job.
#pragma once

#include <deque>

#include "model/protocol/simulator_messages.hpp"
#include "simulator/machine/launch.hpp"

namespace warplab::sim {

class SampleTraffic {
 public:
  struct OfRegion {
    double loaded = 0;
    bool has_atomics = false;
    std::map<uint64_t, double> stored_by_block;
    std::vector<std::array<uint64_t, 2>> stored_ranges;
  };
  struct Table {
    std::map<Region*, OfRegion> regions;
    uint64_t work = 0;
  };

  void attach(Block& block, Launch::Observers& observers);

  // Call once, when the launch has ended. It marks the regions that the sample left incomplete.
  SampledLaunch finish(Launch& launch);

 private:
  std::deque<Table> tables_;  // one per host thread
};

}  // namespace warplab::sim
