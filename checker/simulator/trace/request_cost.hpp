// What one request costs: its sectors, its wavefronts or its different addresses.
#pragma once

#include "model/trace/trace.hpp"

namespace warplab::sim {

// Fills in the cost of the request's `lanes`. Fetches and shared atomics are given none, since
// theirs does not follow from the addresses alone.
void work_out_cost(WarpRequest& request, uint32_t lanes, TraceAccess::Kind kind,
                   const TraceArray& array);

}  // namespace warplab::sim
