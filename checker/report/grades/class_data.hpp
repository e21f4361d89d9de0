// A class's grades, for other programs. docs/commands.md lists the fields.
#pragma once

#include "model/grading/gradebook.hpp"

namespace warplab {

std::string results_json(const Gradebook& book);
std::string grades_csv(const Gradebook& book);
std::string junit_xml(const Gradebook& book);

}  // namespace warplab
