// Runs of a launch that are undone afterwards, to decide where to trace and to make the trace.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "simulator/runtime/attempts.hpp"

namespace warplab::sim {

struct Trial {
  const Program& program;
  // The blocks that matter, or none for all. Others run too if these could depend on them.
  std::set<uint64_t> blocks;
  // In simulated instructions: no block starts after this many, and none may run for longer.
  uint64_t budget = ~uint64_t{0};
  std::function<void(Launch::Observers&)> add_observers;
};

// `job` is the launch as the program asked for it.
Run run_trial(const Job& job, const Trial& trial);

// A provisional finding is left out, unless it is at the place of `sought`.
std::vector<Finding> findings_of(const Run& run, const std::optional<Finding>& sought);

struct NearestStore {
  uint64_t block = 0;
  int thread = 0;
  ArrayOffset place;
  int64_t distance = 0;  // in bytes
};

// The last of the launch's stores that come nearest to that byte, if it stores to that array at
// all.
std::optional<NearestStore> find_nearest_store(const Job& job, const ArrayOffset& byte);

}  // namespace warplab::sim
