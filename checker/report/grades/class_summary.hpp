// What `grade` prints.
#pragma once

#include <optional>
#include <string>

#include "model/grading/gradebook.hpp"
#include "report/text/style.hpp"
#include "support/files.hpp"

namespace warplab {

// A paragraph for each.
std::string grading_notices_text(const Notices& notices);
// "Student A (11): 60 → 80".
std::string score_change_words(const Grade& grade, std::optional<double> before);
std::string progress_text(const Grade& grade, const Plan& plan, size_t done, size_t all,
                          const Style& style);
// The class's results, and what uploading them would change.
std::string gradebook_text(const Gradebook& book, const fs::path& out, const Style& style);

}  // namespace warplab
