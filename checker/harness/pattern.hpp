#pragma once

#include <string>

#include "harness/comparison.hpp"

namespace warplab {

// What the wrong values have in common, in words, or "" if chance could explain it.
std::string find_pattern(const Comparison& comparison);

}  // namespace warplab
