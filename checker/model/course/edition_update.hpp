// What changed when a student's copy of the course took a later edition.
#pragma once

#include <string>
#include <vector>

#include "support/files.hpp"

namespace warplab {

struct EditionUpdate {
  std::vector<std::string> new_labs;
  size_t changed_files = 0;
  bool changed_program = false;  // then the launcher builds it again

  // The files that were copied to `backup_folder` before they were replaced.
  std::vector<fs::path> backed_up;
  fs::path backup_folder;
  // Whether the student is known to have edited those. Without a list of the earlier edition's
  // files there is no telling, and every file that differs is backed up.
  bool knows_edits = true;
};

}  // namespace warplab
