// Makes the trace of one launch, once its warps have been chosen.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/trace/trace.hpp"
#include "model/trace/trace_request.hpp"
#include "simulator/trace/traced_build.hpp"
#include "simulator/trace/trial_runs.hpp"

namespace warplab::sim {

struct WarpId {
  uint64_t block = 0;
  int warp = 0;

  bool operator==(const WarpId& other) const { return block == other.block && warp == other.warp; }
};

struct ThreadId {
  WarpId warp;
  int lane = 0;
};

ThreadId thread_of(const ThreadLocation& location, const LaunchShape& shape);

struct TracePlan {
  std::vector<WarpId> warps;
  std::vector<Finding> findings;
  std::optional<NearestStore> wrong_store;
};

// Fills in all but the parts of `trace` that describe the launch. `program` is from `build`.
void record_trace(const Job& job, const TracedBuild& build, const Program& program,
                  const TracePlan& plan, const TraceChoice& choice, Trace& trace);

}  // namespace warplab::sim
