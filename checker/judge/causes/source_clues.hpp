// What the text of a line says about the fix that suits it. Counters decide that there is a cause,
// and these clues only choose its advice.
#pragma once

#include <string>
#include <vector>

#include "judge/causes/cause_details.hpp"

namespace warplab {

// Those of type double that are not cast at once: "0.5" and "1e-3", but not "0.5f" or "T(0.5)".
std::vector<std::string> double_literals_on(const SourceLine& place);

// The template parameter that is, or may be, the floating-point type of that line. `kernel` is a
// name such as "score<float>".
std::optional<cause::DoublePrecision::TypeParameter> type_parameter_at(const SourceLine& place,
                                                                       const std::string& kernel);

// Whether the line indexes an array of rows, as in tile[y][x].
bool indexes_rows(const SourceLine& place);

// The first function of the CUDA runtime that the line calls, such as "cudaFree", or "".
std::string runtime_call_on(const SourceLine& place);

}  // namespace warplab
