// A trace as text for the terminal.
#pragma once

#include <cstdint>
#include <string>

#include "report/text/style.hpp"
#include "report/trace/trace_guide.hpp"

namespace warplab {

enum class TraceLength : uint8_t { Short, Whole };

// A short text has only the steps around the opening one, or else the first steps.
std::string trace_text(const TraceResult& result, const TraceCommand& command, TraceLength length,
                       const Style& style);

}  // namespace warplab
