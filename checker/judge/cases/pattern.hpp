// Looks for what the wrong values of an output have in common, which hints at the mistake.
#pragma once

#include "judge/cases/comparison.hpp"
#include "model/findings/pattern.hpp"

namespace warplab {

// At most one pattern in the values and one in their places. None if chance could explain them.
std::vector<ErrorPattern> find_patterns(const Comparison& comparison);

}  // namespace warplab
