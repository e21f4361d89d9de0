// The phrases that a trace's text and its page share.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "judge/results/trace_result.hpp"

namespace warplab {

// "7", "0.5" or "in+12", and "?" if it is unknown.
std::string value_words(const Trace& trace, const TraceValue& value);
// "all lanes", "lane 3", "lanes 0–7, 16–23", "the even lanes".
std::string lanes_words(uint32_t lanes);

// The bare name, or a short description.
std::string array_label(const TraceArray& array);
// "load", "store", "atomic" or "fetch".
const char* name_of(TraceAccess::Kind kind);
// "global", "shared", "constant", "texture" or "none".
const char* name_of(TraceArray::Space space);
// "load tile[0][0] … [31][0]".
std::string access_words(const Trace& trace, const TraceAccess& access);
// "4 sectors", or "32 wavefronts instead of 1 (bank conflict)". It is "" if there is no cost.
std::string cost_words(const Trace& trace, const TraceAccess& access);
// What is wrong with it, such as "out of bounds in lane 31", or "".
std::string mistake_words(const Trace& trace, const TraceAccess& access);
// A sentence on what the optimized kernel does instead, or "" if it does the same.
std::string optimized_words(const TraceAccess& access);

// "warp 1 of block (2, 0)".
std::string warp_words(const WarpTrace& warp);
// The threads of that warp: "threads (0, 2) to (15, 3)".
std::string threads_words(const Trace& trace, const WarpTrace& warp);
// The case, the launch and its shape.
std::string launch_words(const TraceResult& result);
// Sentences on what the trace lacks: steps that were cut, or an end that was not the kernel's.
std::vector<std::string> limit_words(const TraceResult& result, const WarpTrace& warp);
// Why that step is marked for the finding, or "" if the finding says it all.
std::string mark_words(const Trace& trace, const TracedFinding& traced);

}  // namespace warplab
