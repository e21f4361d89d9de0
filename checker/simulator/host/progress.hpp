// Tells the checker how far a long run has come, and what the running launch has found so far.
#pragma once

#include <atomic>
#include <chrono>

#include "simulator/machine/launch.hpp"

namespace warplab::sim {

class ProgressReporter {
 public:
  void start_launch() { ++launch_; }
  // Any host thread may call it, as often as it likes.
  void update(const Launch& launch, uint64_t blocks_started);

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kInterval{250};

  uint64_t launch_ = 0;
  std::atomic<Clock::time_point> next_{Clock::now() + kInterval};
};

}  // namespace warplab::sim
