// Traces a lab's kernel or a whole program. Each runs twice: first as usual, to see whether
// anything goes wrong, and then on the copy of the simulator that traces.
#pragma once

#include <optional>

#include "judge/check/check.hpp"
#include "judge/check/run.hpp"
#include "judge/results/trace_result.hpp"
#include "model/trace/trace_request.hpp"

namespace warplab {

// Both throw Error if the chosen case, launch, block, warp or step does not exist.
TraceResult trace_lab(const Lab& lab, const Source& source, CheckOptions options,
                      const TraceChoice& choice);
TraceResult trace_program(RunOptions options, const TraceChoice& choice,
                          const StatusCallback& progress);

}  // namespace warplab
