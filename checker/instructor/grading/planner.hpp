// From a download to a plan, and a job for each submission that is not yet checked.
#pragma once

#include "instructor/grading/store.hpp"
#include "model/lab/lab.hpp"

namespace warplab {

struct GradeRequest {
  fs::path submissions;
  Rubric rubric;  // with its basis settled
  fs::path roster;
  std::string column;
  bool namespaces = true;
  std::vector<fs::path> secret;  // the instructor's other files
};

// Saves them, and gives the keys of the jobs that are to be done.
std::vector<std::string> plan_grading(const Lab& lab, const GradeRequest& request,
                                      const Store& store);

}  // namespace warplab
