// A trace as one page that needs no other file. The scripts in report/templates/ make it
// interactive.
#pragma once

#include <string>

#include "report/trace/trace_guide.hpp"

namespace warplab {

std::string trace_html(const TraceResult& result, const TraceCommand& command);

}  // namespace warplab
