// Works out a whole class's grades, and writes the files that are made from them.
#pragma once

#include "instructor/grading/grade.hpp"
#include "instructor/grading/roster.hpp"
#include "instructor/grading/store.hpp"

namespace warplab {

// Throws Error if the folder holds another lab's grades, or files of someone else's that we would
// write over.
void claim_folder(const Store& store, const std::string& lab, const fs::path& roster);

// From the plan and whatever records there are.
Gradebook write_reports(const Store& store);

}  // namespace warplab
