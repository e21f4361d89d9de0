// The labs of the course, and their files.
#pragma once

#include <string>
#include <vector>

#include "lab/lab.hpp"
#include "support/files.hpp"

namespace warplab {

// Sorted by name.
const std::vector<Lab>& all_labs();

// By number ("4", "04"), name ("04-bank-conflicts", "bank-conflicts") or folder.
const Lab& find_lab(const std::string& word);

// As find_lab, and "all" gives every lab.
std::vector<const Lab*> find_labs(const std::string& word);

// The shortest word that names the lab, for the commands that we suggest.
std::string short_name(const std::string& lab_name);

fs::path lab_folder(const Lab& lab);
fs::path solution_folder(const Lab& lab);
fs::path starter_file(const Lab& lab);
fs::path student_file(const Lab& lab);
fs::path reference_file(const Lab& lab);
std::vector<fs::path> step_files(const Lab& lab);
// Correct, in styles unlike the steps'.
std::vector<fs::path> other_solutions(const Lab& lab);
// All that a student's file may include: the lab's problem.hpp, and the headers of common/.
std::vector<fs::path> lab_headers(const Lab& lab);

// The file that was named, else the student's if they have started the lab, else the starter.
fs::path current_file(const Lab& lab, const fs::path& named = {});

}  // namespace warplab
