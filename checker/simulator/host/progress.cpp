#include "simulator/host/progress.hpp"

#include "simulator/host/messages.hpp"

namespace warplab::sim {

void ProgressReporter::update(const Launch& launch, uint64_t blocks_started) {
  const Clock::time_point now = Clock::now();
  Clock::time_point due = next_.load(std::memory_order_relaxed);
  if (now < due || !next_.compare_exchange_strong(due, now + kInterval)) return;
  send_message(
      RunProgress{launch.program().name, launch_, blocks_started, launch.shape().grid.count()});
  if (launch.parallel()) return;  // then it has found nothing
  for (const LaunchFinding& found : launch.findings().causes()) {
    // What comes later in the launch may yet excuse some races.
    const bool certain = found.excusable_load == 0 || !launch.program().has_compare_and_swap;
    if (certain && !found.provisional && found.possible_flag == 0)
      send_message(EarlyFinding{finding_of(launch, found)});
  }
}

}  // namespace warplab::sim
