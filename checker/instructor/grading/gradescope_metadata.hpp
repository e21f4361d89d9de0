// What Gradescope tells an autograder about the submission, in submission_metadata.json.
#pragma once

#include <optional>
#include <string>

#include "support/files.hpp"

namespace warplab {

struct GradescopeMetadata {
  std::string submitted_at;
  std::string due_at;                   // with the students' extension, if they have one
  std::optional<double> earlier_score;  // the best of the previous submissions
};

// Gradescope has the file beside the folder of `results`. Whatever is missing or cannot be read is
// left empty.
GradescopeMetadata read_gradescope_metadata(const fs::path& results);

}  // namespace warplab
