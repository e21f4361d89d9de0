// Pictures of the input, the expected and the actual output, and where they differ.
#pragma once

#include "judge/results/result.hpp"
#include "report/html/templates.hpp"

namespace warplab {

// For the section "mismatch" of the template result.html.
Fields mismatch_fields(const Mismatch& mismatch);

}  // namespace warplab
