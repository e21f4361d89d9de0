// Reads the files that --adjust names. docs/adjustments.md describes them.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "model/grading/gradebook.hpp"

namespace warplab {

// All that the files say about one student.
struct StudentAdjustment {
  Adjustment adjustment;
  std::string id;
  std::string same_as;
  std::string file;   // the newest that names the student
  std::string place;  // "adjust.csv:3"
};

// Turns what was typed, which may be a name, into the student's id. Unknown text comes back as is.
using FindId = std::function<std::string(const std::string& typed)>;

// By the key of the id. A later file overrides an earlier one cell by cell. Throws Error, naming
// the file and the line.
std::map<std::string, StudentAdjustment> read_adjustments(const std::vector<SavedFile>& files,
                                                          double out_of, const FindId& find_id,
                                                          Notices& notices);

}  // namespace warplab
