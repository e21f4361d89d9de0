// The pages of a grading: one for the instructor, and one for each student.
#pragma once

#include "model/grading/gradebook.hpp"

namespace warplab {

std::string class_html(const Gradebook& book);

// It says nothing of other students, of flags, or of a secret seed.
std::string feedback_html(const Grade& grade, const Plan& plan);

}  // namespace warplab
