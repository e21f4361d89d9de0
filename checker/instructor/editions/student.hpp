// The course with no solution's source in it.
#pragma once

#include <set>

#include "judge/check/check.hpp"

namespace warplab {

// Lines of the steps and references that no starter or header has, without their spacing.
std::set<std::string> solution_lines();

// A page without the code and reports that quote those, or its links to the walkthroughs.
std::string without_solutions(const std::string& markdown, const std::set<std::string>& secret);

// Into a new or empty folder. Only `labs` get their compiled references.
void export_student(const fs::path& folder, const std::vector<const Lab*>& labs,
                    const StatusCallback& progress);

}  // namespace warplab
