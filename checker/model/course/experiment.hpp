// One of the walkthroughs' side experiments: a whole program in solutions/LAB/experiments/.
#pragma once

#include "support/files.hpp"

namespace warplab {

struct Experiment {
  std::string name;
  std::string lab;
  std::string question;  // the file's first comment
  fs::path file;
};

}  // namespace warplab
