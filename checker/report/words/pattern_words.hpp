// Sentences about what the wrong values of an output have in common.
#pragma once

#include <string>

#include "model/findings/finding.hpp"

namespace warplab {

// "Pattern: border only. The wrong values are in the first 2 columns", with no full stop at its
// end, or "" if there is no pattern.
std::string pattern_words(const finding::WrongOutput& wrong);

}  // namespace warplab
