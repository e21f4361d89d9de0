// The names of the course's labs, and where their files are. Nothing here compiles a lab; for that,
// see judge/compile/lab_loader.hpp.
#pragma once

#include "model/lab/lab.hpp"
#include "support/files.hpp"

namespace warplab {

// A lab is any folder of labs/ that has a checker.cpp. They are sorted by name.
std::vector<std::string> lab_names();

// By number ("4", "04"), name ("04-bank-conflicts", "bank-conflicts") or folder. Throws Error.
// A word that fits both an instructor's lab and one of ours past the first six means theirs.
std::string find_lab_name(const std::string& word);
// The same, and "all" gives every lab.
std::vector<std::string> find_lab_names(const std::string& word);

// "4" for "04-bank-conflicts".
std::string lab_number(const std::string& lab_name);
// The shortest word that names the lab, for the commands that we suggest.
std::string short_name(const std::string& lab_name);

// What a checker.cpp that has been loaded says about its lab. Throws Error if it says nothing.
Lab registered_lab(const std::string& lab_name);

// Lets the functions below take either a lab or just its name.
struct LabName {
  LabName(std::string lab_name) : name(std::move(lab_name)) {}
  LabName(const Lab& lab) : name(lab.name) {}

  std::string name;
};

// Where checker.cpp and driver.cpp are. A workspace has neither, and uses the original course's.
fs::path definition_folder(const LabName& lab);

fs::path lab_folder(const LabName& lab);
fs::path solution_folder(const LabName& lab);
fs::path starter_file(const LabName& lab);
fs::path student_file(const LabName& lab);
fs::path reference_file(const LabName& lab);
std::vector<fs::path> step_files(const LabName& lab);
// Correct solutions in other styles than the steps'.
std::vector<fs::path> other_solutions(const LabName& lab);

// All that a student's file may include: the lab's problem.hpp, and the headers of common/.
std::vector<fs::path> lab_headers(const LabName& lab);

// The file that was named, else the student's if they have started the lab, else the starter.
fs::path current_file(const LabName& lab, const fs::path& named = {});

}  // namespace warplab
