// A lab's whole ladder on the GPU: starter, steps, reference, floor and libraries.
#pragma once

#include "harness/check.hpp"

namespace warplab {

struct NamedTime {
  std::string name;
  double time_us = 0;
};

struct Ladder {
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
  std::vector<Ladder> ladders;  // the headline benchmark first
  std::vector<std::string> notes;

  bool at_target() const;
  bool ahead_of_peers() const;
};

BenchResult bench(const Lab& lab, uint64_t seed, const Progress& progress);

}  // namespace warplab
