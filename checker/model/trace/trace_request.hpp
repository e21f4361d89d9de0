// What to trace. Whatever is left open is chosen by the tracer, from the finding if there is one.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "model/findings/finding.hpp"

namespace warplab {

constexpr int kUsualTraceSteps = 2000;
constexpr int kMostTraceSteps = 20'000;
// A warp is followed no further than this.
constexpr int64_t kLongestTrace = 1'000'000;

// The user's own choices.
struct TraceChoice {
  std::optional<int> launch;  // from 1
  std::optional<std::array<uint32_t, 3>> block;
  std::optional<int> warp;
  std::optional<int64_t> first_step;  // from 1
  int steps = kUsualTraceSteps;
};

struct TraceRequest {
  TraceChoice choice;

  // What an earlier run of the same code found. At most one of these is set.
  std::optional<Finding> finding;  // in a kernel
  std::optional<ArrayOffset> wrong_output;
  bool found_nothing = false;

  // Otherwise the process ends as soon as it has made the trace.
  bool runs_to_the_end = false;
};

}  // namespace warplab
