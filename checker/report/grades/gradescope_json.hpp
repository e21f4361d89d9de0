// The results.json that Gradescope reads. docs/platforms.md says what it records.
#pragma once

#include <optional>
#include <string>

#include "model/grading/gradebook.hpp"

namespace warplab {

struct GradescopeOptions {
  std::string visibility = "visible";
  std::optional<double> earlier_score;  // the best of the student's previous submissions
};

// `grade` must still have its report.
std::string gradescope_json(const Grade& grade, const Plan& plan, const GradescopeOptions& options);

// Gradescope's format needs a score, so this repeats the earlier one, or else has 0.
std::string ungraded_gradescope_json(const std::string& reason, const GradescopeOptions& options);

}  // namespace warplab
