#pragma once

#include "harness/result.hpp"

namespace warplab {

// Pictures of the input, the expected and the actual output, and where they differ.
std::string mismatch_html(const Mismatch& mismatch);

}  // namespace warplab
