// The submissions of earlier terms, which `grade --past` names.
#pragma once

#include <string>
#include <vector>

#include "instructor/similarity/similarity.hpp"

namespace warplab {

// Each id is "past:FOLDER/ID". Files from a download are copied below `scratch`. Throws Error if
// one of the paths holds no submissions for the lab.
std::vector<SubmissionToCompare> read_past_terms(const std::string& lab,
                                                 const std::vector<fs::path>& past,
                                                 const fs::path& scratch);

}  // namespace warplab
