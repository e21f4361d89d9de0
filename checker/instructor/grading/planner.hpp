// Turns a download into a plan, and a job for each submission that is not yet checked.
#pragma once

#include <string>
#include <vector>

#include "instructor/grading/gradescope_metadata.hpp"
#include "instructor/grading/store.hpp"
#include "model/grading/gradebook.hpp"
#include "model/lab/lab.hpp"

namespace warplab {

struct GradeRequest {
  fs::path submissions;
  bool namespaces = true;
  bool has_new_adjustments = false;  // the plan's last file, in which an unknown id is an error
  const GradescopeMetadata* gradescope = nullptr;
};

struct PlannedWork {
  std::vector<ClassMember> members;
  std::vector<std::string> pending;  // the keys of the jobs that are to be done
};

// `plan` has this run's inputs and scoring, and the earlier run's submissions. Those of students
// who are not in the download stay. Saves the plan and the jobs, or throws Error before it saves
// either.
PlannedWork plan_grading(const Lab& lab, const GradeRequest& request, const Store& store,
                         Plan& plan, Notices& notices);

}  // namespace warplab
