// Finds out whether the wrong cells of an image or a volume are the edges of it, or of its tiles.
#pragma once

#include <optional>

#include "judge/cases/comparison.hpp"
#include "model/findings/pattern.hpp"

namespace warplab {

// The comparison must be of a whole output. Nothing unless some edges hold nearly all of the wrong
// cells and few of the right ones, and most cells on those edges are wrong.
std::optional<ErrorPattern> place_pattern(const Comparison& comparison);

}  // namespace warplab
