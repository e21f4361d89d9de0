// Works out a whole class's grades, and writes the reports.
#pragma once

#include <string>
#include <vector>

#include "instructor/grading/store.hpp"
#include "model/grading/gradebook.hpp"

namespace warplab {

// Throws Error if the folder holds another lab's grades, or if a report would replace one of
// `inputs` or some other file of the instructor's.
void claim_folder(const Store& store, const std::string& lab, const std::vector<fs::path>& inputs);

// From the plan and whatever records there are.
Gradebook write_reports(const Store& store);

}  // namespace warplab
