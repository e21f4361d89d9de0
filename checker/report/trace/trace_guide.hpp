// Where in a trace a reader should look, and the commands that lead to its other parts.
#pragma once

#include <string>
#include <vector>

#include "judge/results/trace_result.hpp"

namespace warplab {

// The first finding in the chosen warp, or else its first step that is shown.
TraceMark opening_mark(const Trace& trace);

// A bank conflict, or a request to global memory that takes far more sectors than its bytes need.
bool is_slow(const Trace& trace, const TraceAccess& access);

struct SlowAccess {
  int64_t step = 0;
  size_t index = 0;  // among the step's accesses
  const TraceAccess* access = nullptr;
  SourceLine line;
};
// The slowest access of each line that has one, slowest first.
std::vector<SlowAccess> slow_accesses(const Trace& trace, const WarpTrace& warp);

// The user's command, with the choices that the trace made for them written out.
struct TraceCommand {
  std::string before;  // "trace 4 --file kernel.cu"
  std::string after;   // " -- 100", or "" if the program has no arguments

  // With the case and the seed, and then those flags.
  std::string with(const TraceResult& result, const std::string& flags) const;
  // With the launch, the block and the warp too.
  std::string for_warp(const TraceResult& result, const WarpTrace& warp,
                       const std::string& flags) const;
};

}  // namespace warplab
