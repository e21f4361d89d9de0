// Turns the runs of tokens that two submissions share back into lines of their files.
#pragma once

#include <vector>

#include "instructor/similarity/sim_tool.hpp"
#include "report/grades/similarity_html.hpp"

namespace warplab {

// The runs are positions in the tokens of `a` and `b`, in the order of `a`.
std::vector<MatchingPart> matching_parts(const SourceCode& a, const SourceCode& b,
                                         const std::vector<SharedRun>& runs);

}  // namespace warplab
