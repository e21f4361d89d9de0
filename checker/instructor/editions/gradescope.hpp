// Makes autograders to upload to Gradescope.
#pragma once

#include <string>
#include <vector>

#include "judge/check/check.hpp"

namespace warplab {

// Gradescope kills a run after this long, unless the instructor changes that.
constexpr int kGradescopeTimeoutSeconds = 600;

struct Autograders {
  std::vector<fs::path> zips;
  int seconds = 0;  // the longest that one run can take
};

// Writes LAB.zip into the folder for each lab. `rubric` may be empty.
Autograders export_gradescope(const fs::path& folder, const std::vector<std::string>& labs,
                              const fs::path& rubric, const StatusCallback& progress);

}  // namespace warplab
