// A class's grades, for other programs. docs/grading.md lists the fields.
#pragma once

#include "model/grading/gradebook.hpp"

namespace warplab {

std::string results_json(const Gradebook& book);
std::string grades_csv(const Gradebook& book);
std::string junit_xml(const Gradebook& book);

// Gradescope's results.json. `grade` must still have its report.
std::string gradescope_json(const Grade& grade, const Plan& plan);

}  // namespace warplab
