// A trace as JSON, for other programs. docs/trace.md lists the fields; they may only be added to.
#pragma once

#include <string>

#include "judge/results/trace_result.hpp"

namespace warplab {

std::string trace_json(const TraceResult& result);

}  // namespace warplab
