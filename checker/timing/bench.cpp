#include "timing/bench.hpp"

#include <algorithm>

#include "lab/catalog.hpp"
#include "support/parallel.hpp"
#include "timing/peers.hpp"
#include "timing/race.hpp"

namespace warplab {

bool BenchResult::at_target() const {
  const Ladder& ladder = ladders.front();
  return ladder.floor_us / ladder.reference_us >= goal.share_of_floor &&
         ladder.starter_us / ladder.reference_us >= goal.times_starter;
}

bool BenchResult::ahead_of_peers() const {
  const Ladder& ladder = ladders.front();
  return std::all_of(ladder.peers.begin(), ladder.peers.end(),
                     [&](const NamedTime& peer) { return ladder.reference_us < peer.time_us; });
}

BenchResult bench(const Lab& lab, uint64_t seed, const Progress& progress) {
  BenchResult result{lab.name, lab.goal};
  progress("compiling");
  std::vector<fs::path> files{reference_file(lab), starter_file(lab)};
  for (const fs::path& step : step_files(lab)) files.push_back(step);
  std::vector<fs::path> modules(files.size());
  parallel_for(files.size(), [&](size_t i) { modules[i] = build_ours(lab, files[i]); });

  std::deque<Rival> rivals;
  for (size_t i = 0; i < files.size(); ++i) rivals.emplace_back(files[i].stem(), modules[i]);
  if (const auto npp = build_npp_peer(lab, result.notes)) rivals.emplace_back("NPP", *npp, false);
  std::vector<Rival*> field;
  field.reserve(rivals.size());
  for (Rival& rival : rivals) field.push_back(&rival);

  Random random(seed);
  for (const Case& spec : lab.benchmarks(random)) {
    progress("timing " + spec.name);
    const Dataset data(spec, Random(random.next()), Dataset::Layout::Benchmark);
    Race race(lab, data, field, random);
    race.run(nullptr);
    Ladder ladder{spec.name, median_time(race.floor()), median_time(race.rival(1)),
                  median_time(race.rival(0))};
    for (size_t i = 2; i < rivals.size(); ++i) {
      (i < files.size() ? ladder.steps : ladder.peers)
          .push_back({rivals[i].name, median_time(race.rival(i))});
    }
    if (result.ladders.empty()) {
      progress("timing CuPy and PyTorch");
      for (const NamedTime& peer : time_python_peers(lab, spec, result.notes)) {
        ladder.peers.push_back(peer);
      }
    }
    result.ladders.push_back(ladder);
  }
  return result;
}

}  // namespace warplab
