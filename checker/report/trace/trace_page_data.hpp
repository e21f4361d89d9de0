// The data that the trace page's scripts draw. report/templates/trace-data.js describes its fields.
#pragma once

#include <string>

#include "model/trace/trace.hpp"

namespace warplab {

// It is JSON with no "<" in it, so that it is safe inside a <script> element.
std::string trace_page_data(const Trace& trace);

}  // namespace warplab
