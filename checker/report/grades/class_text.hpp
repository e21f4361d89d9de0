// A class's grades in words, for the terminal and for the other reports.
#pragma once

#include <string>
#include <vector>

#include "model/grading/gradebook.hpp"
#include "report/grades/csv.hpp"
#include "report/text/style.hpp"
#include "support/files.hpp"

namespace warplab {

// "Student A (1234)", or the id alone where that is the name.
std::string who_words(const std::string& id, const std::string& name);
// "correct: 80 of 100".
std::string score_words(const Grade& grade, const Plan& plan);
std::string part_words(const ScorePart& part);
// One line on what is wrong, or "".
std::string reason_words(const Grade& grade);
// What the instructor should look at. None of it costs points.
std::vector<std::string> flag_words(const Grade& grade);
// Which speed earns points.
std::string basis_words(Basis basis);
// The kernel that was graded, from the output folder; "" if there is none.
std::string source_of(const PlannedSubmission& submission);

// What the student is told besides the points: lateness, a partner, the instructor's note.
std::vector<std::string> remark_words(const Grade& grade, const Plan& plan);
// What the instructor decided for this student, or "".
std::string adjustment_words(const Grade& grade);
// "6 → 8", or why the cell stays.
std::string cell_words(const UploadCell& cell);

}  // namespace warplab
