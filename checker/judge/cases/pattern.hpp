// Looks for what the wrong values of an output have in common, which hints at the mistake.
#pragma once

#include <vector>

#include "judge/cases/comparison.hpp"
#include "model/findings/pattern.hpp"

namespace warplab {

// At most one pattern in the wrong values of `all` the failing cases, and one in the places of
// those of the `clearest`. A pattern must explain nearly all the wrong values, and few of the right
// ones.
std::vector<ErrorPattern> find_patterns(const Comparison& clearest,
                                        const std::vector<const Comparison*>& all = {});

}  // namespace warplab
