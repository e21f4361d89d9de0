// Makes autograders to upload to Gradescope.
#pragma once

#include "judge/check/check.hpp"

namespace warplab {

// Writes LAB.zip into the folder for each lab, and gives their paths. `rubric` may be empty.
std::vector<fs::path> export_gradescope(const fs::path& folder, const std::vector<const Lab*>& labs,
                                        const fs::path& rubric, const StatusCallback& progress);

}  // namespace warplab
