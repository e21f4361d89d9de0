#include "judge/timing/bench.hpp"

#include <algorithm>

#include "judge/timing/peers.hpp"
#include "judge/timing/rounds.hpp"
#include "model/lab/catalog.hpp"
#include "support/parallel.hpp"

namespace warplab {

bool BenchResult::at_target() const {
  const auto reaches_goal = [&](const BenchmarkTimes& times) {
    const auto keeps_up_with = [&](const NamedTime& peer) {
      return peer.time_us / times.reference_us >= goal.share_of_libraries;
    };
    return times.floor_us / times.reference_us >= goal.share_of_floor &&
           times.starter_us / times.reference_us >= goal.times_starter &&
           std::all_of(times.peers.begin(), times.peers.end(), keeps_up_with) &&
           (goal.share_of_libraries == 0 || !times.peers.empty());
  };
  return std::all_of(benchmarks.begin(),
                     goal.on_every_benchmark ? benchmarks.end() : benchmarks.begin() + 1,
                     reaches_goal);
}

bool BenchResult::ahead_of_peers() const {
  const BenchmarkTimes& times = benchmarks.front();
  return std::all_of(times.peers.begin(), times.peers.end(),
                     [&](const NamedTime& peer) { return times.reference_us < peer.time_us; });
}

BenchResult bench(const Lab& lab, uint64_t seed, const StatusCallback& progress) {
  BenchResult result{lab.name, lab.goal};
  progress("compiling");
  std::vector<fs::path> files{reference_file(lab), starter_file(lab)};
  for (const fs::path& step : step_files(lab)) files.push_back(step);
  std::vector<fs::path> modules(files.size());
  parallel_for(files.size(), [&](size_t i) { modules[i] = build_course_kernel(lab, files[i]); });

  std::vector<Baseline> baselines;
  baselines.reserve(files.size() + 1);
  for (size_t i = 0; i < files.size(); ++i) baselines.push_back({files[i].stem(), modules[i]});
  baselines[1] = starter_baseline(lab);
  for (const Baseline& peer : build_peers(lab, result.notes)) baselines.push_back(peer);

  Random random(seed);
  for (const Case& spec : lab.benchmarks(random)) {
    progress("timing " + spec.name);
    const Dataset data(spec, Random(random.next()), Dataset::Layout::Benchmark);
    const RoundTimes rounds = time_baselines(lab, data, baselines, random);
    BenchmarkTimes times{spec.name, median_time(rounds.floor), median_time(rounds.baselines[1]),
                         median_time(rounds.baselines[0])};
    for (size_t i = 2; i < baselines.size(); ++i) {
      (i < files.size() ? times.steps : times.peers)
          .push_back({baselines[i].name, median_time(rounds.baselines[i])});
    }
    if (result.benchmarks.empty()) {
      progress("timing CuPy and PyTorch");
      for (const NamedTime& peer : time_python_peers(lab, spec, result.notes)) {
        times.peers.push_back(peer);
      }
    }
    result.benchmarks.push_back(times);
  }
  return result;
}

}  // namespace warplab
