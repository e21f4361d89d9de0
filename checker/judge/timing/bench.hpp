// Times every version of a lab on the GPU: the starter, steps, reference, floor and libraries.
#pragma once

#include "judge/results/speed.hpp"
#include "support/status.hpp"

namespace warplab {

struct NamedTime {
  std::string name;
  double time_us = 0;
};

struct BenchmarkTimes {
  std::string name;  // of the benchmark
  double floor_us = 0;
  double starter_us = 0;
  double reference_us = 0;
  std::vector<NamedTime> steps;
  std::vector<NamedTime> peers;
};

struct BenchResult {
  std::string lab;
  ReferenceGoal goal;
  std::vector<BenchmarkTimes> benchmarks;  // the headline benchmark first
  std::vector<Note> notes;

  bool at_target() const;
  bool ahead_of_peers() const;
};

BenchResult bench(const Lab& lab, uint64_t seed, const StatusCallback& progress);

}  // namespace warplab
