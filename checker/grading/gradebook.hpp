// A whole class's grades, and the files that are made from them.
#pragma once

#include "grading/grade.hpp"
#include "grading/roster.hpp"
#include "grading/store.hpp"

namespace warplab {

struct Gradebook {
  Plan plan;
  std::vector<Grade> grades;          // without their reports, which only the feedback pages have
  std::vector<Student> missing;       // on the roster, with no submission
  std::vector<Student> not_enrolled;  // a submission, and not on the roster
  std::string column;                 // of the roster, that was filled in

  size_t ungraded() const;
};

// Throws Error if the folder holds another lab's grades, or files of someone else's that we would
// write over.
void claim_folder(const Store& store, const std::string& lab, const fs::path& roster);

// From the plan and whatever records there are.
Gradebook write_reports(const Store& store);

}  // namespace warplab
