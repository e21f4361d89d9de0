// Which column of a platform's gradebook is for this lab. A wrong guess would put the grades over
// another assignment's, so any doubt is an error.
#pragma once

#include <optional>
#include <string>

#include "instructor/grading/sheet.hpp"
#include "instructor/intake/owners.hpp"

namespace warplab {

struct Assignment {
  std::string title;
  std::string number;  // the platform's id for the column
};

// Canvas has "Title (123)", and Blackboard "Title [Total Pts: 10 Score] |123". Nothing for any
// other heading, such as that of a total.
std::optional<Assignment> assignment_in(const std::string& heading, Platform platform);

// `wanted` is the text of --column, or "". Returns nothing if a column must be added, which is only
// when the sheet has no assignments. Throws Error if the column is in doubt.
std::optional<size_t> find_grade_column(const Sheet& sheet, Platform platform, size_t id_column,
                                        const std::string& wanted, const std::string& lab);

// Whether two exports' headings are for one assignment, which may have been renamed or created.
bool is_same_column(const std::string& a, const std::string& b, Platform platform);

}  // namespace warplab
