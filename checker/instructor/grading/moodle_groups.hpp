// Moodle names a group's folder with the group's id, which looks like a participant's number and is
// not one. Only the worksheet can tell whose work such a folder is.
#pragma once

#include <string>
#include <vector>

#include "instructor/grading/roster.hpp"
#include "model/grading/gradebook.hpp"

namespace warplab {

// A member for each student's submission, and one for each student of a group that has one. Throws
// Error if a folder's name and number do not agree with the worksheet.
std::vector<ClassMember> moodle_members(const std::vector<PlannedSubmission>& submissions,
                                        const Roster& worksheet);

// The same for a group's name and for its folder's, in which Moodle has replaced the punctuation.
std::string group_key(const std::string& name);

}  // namespace warplab
