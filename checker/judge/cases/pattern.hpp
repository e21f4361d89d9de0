// Looks for what the wrong values of an output have in common, which hints at the mistake.
#pragma once

#include "judge/cases/comparison.hpp"
#include "model/findings/pattern.hpp"

namespace warplab {

// Whether fractions came out as zero, as they do when floats pass through an int.
bool loses_fractions(const Comparison& comparison);

// Whether that was seen in any case of the check.
enum class Fractions : uint8_t { Kept, Lost };

// At most one pattern in the values and one in their places. None if chance could explain them.
std::vector<ErrorPattern> find_patterns(const Comparison& comparison,
                                        Fractions fractions = Fractions::Kept);

}  // namespace warplab
