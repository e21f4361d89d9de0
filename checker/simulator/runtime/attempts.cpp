#include "simulator/runtime/attempts.hpp"

#include <cmath>

#include "simulator/observers/races/race_check.hpp"

namespace warplab::sim {

Run run(Job job) {
  for (AttemptOptions& options = job.options;;) {
    Run attempt{
        job.checks_races ? std::make_shared<GlobalShadow>() : nullptr,
        job.counts ? std::make_unique<Profiler>() : nullptr,
        job.notes_traffic ? std::make_unique<SampleTraffic>() : nullptr,
        job.notes_touches ? std::make_unique<TouchRecorder>(*job.notes_touches) : nullptr,
        std::make_unique<Launch>(job.device, job.program, job.shape, job.arguments, options)};
    attempt.launch->make_observers =
        [shadow = attempt.shadow.get(), profiler = attempt.profiler.get(),
         traffic = attempt.traffic.get(), touches = attempt.touches.get(),
         add_observers = job.add_observers](Block& block) {
          Launch::Observers observers;
          if (shadow != nullptr) observers.push_back(make_race_check(block, *shadow));
          if (profiler != nullptr) profiler->attach(block, observers);
          if (traffic != nullptr) traffic->attach(block, observers);
          if (touches != nullptr) touches->attach(observers);
          if (add_observers) add_observers(observers);
          return observers;
        };
    try {
      attempt.launch->run(job.sample);
      return attempt;
    } catch (const Fault& fault) {
      attempt.fault = fault;
      return attempt;
    } catch (const Retry& retry) {
      attempt.launch->undo_log().undo();
      if (retry.reason == Retry::Reason::WriteAfterUnwatchedRead) {
        options.watched_reads.insert(retry.region);
        continue;
      }
      options.in_order = true;
      if (retry.reason != Retry::Reason::CannotBeUndone) continue;
      if (job.program.debug) return {};
      options.watch_all_reads = true;
    }
  }
}

// Each axis steps by its own irrational share, so that no period of the grid is met.
std::vector<uint64_t> sample_of(const Dim3& grid, const Sampling& sampling) {
  constexpr int kMost = 256;
  std::vector<uint64_t> blocks;
  if (sampling.ends_first) blocks.push_back(grid.count() - 1);
  if (sampling.ends_first && grid.count() > 1) blocks.push_back(0);
  for (int i = 0; i < kMost; ++i) {
    const auto along = [&](uint32_t size, double step) {
      return static_cast<uint64_t>(std::fmod(0.4 + i * step, 1) * size);
    };
    const uint64_t block =
        (along(grid.z, 0.5497004779) * grid.y + along(grid.y, 0.6710436067)) * grid.x +
        along(grid.x, 0.8191725134);
    if (std::find(blocks.begin(), blocks.end(), block) == blocks.end()) blocks.push_back(block);
  }
  return blocks;
}

}  // namespace warplab::sim
