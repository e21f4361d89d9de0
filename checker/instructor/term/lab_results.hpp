// The part of one grading's results.json that the term's gradebook needs.
#pragma once

#include <string>
#include <vector>

#include "model/grading/term.hpp"
#include "support/files.hpp"

namespace warplab {

struct LabResult {
  std::string id;
  std::string name;
  std::string email;  // "" unless the roster has one
  TermScore score;
};

struct LabResults {
  fs::path folder;
  TermLab lab;
  bool is_from_moodle = false;
  std::vector<LabResult> students;  // also those who submitted nothing
};

// Takes a folder that `grade` wrote. Throws Error if it is not one, or is damaged.
LabResults read_lab_results(const fs::path& folder);

}  // namespace warplab
