// Joins several labs' gradings into one gradebook, and works out each student's total.
#pragma once

#include <string>
#include <vector>

#include "model/grading/term.hpp"
#include "support/files.hpp"

namespace warplab {

struct TermRequest {
  std::vector<fs::path> folders;     // that `grade` wrote
  std::vector<std::string> weights;  // each "LAB=WEIGHT"
  size_t drop_lowest = 0;
};

// Several folders may hold one lab, as for two sections, if no student submitted to both. Throws
// Error for anything that would make a total doubtful.
Term combine_gradings(const TermRequest& request);

}  // namespace warplab
