// Who is graded, with whose submission, how late it is, and with which adjustments. It follows from
// the plan alone, so any doubt shows before a check is run or a report is written.
#pragma once

#include <optional>
#include <vector>

#include "instructor/grading/adjustments.hpp"
#include "instructor/grading/roster.hpp"

namespace warplab {

struct MissingStudent {
  std::string id;
  bool excused = false;
};

struct ClassList {
  std::optional<Roster> roster;
  std::vector<ClassMember> members;       // in order of id
  std::vector<MissingStudent> missing;    // the roster's other students
  std::vector<StudentAdjustment> strays;  // for ids that nobody has
  Notices notices;
};

// Throws Error if the roster or the adjustments cannot be read, or do not fit the submissions.
ClassList class_list(const Plan& plan);

// Nothing if the plan has no roster.
std::optional<Roster> roster_of(const Plan& plan);

}  // namespace warplab
