// The walkthroughs' side experiments: whole programs in solutions/LAB/experiments/.
#pragma once

#include "support/files.hpp"

namespace warplab {

struct Experiment {
  std::string name;
  std::string lab;
  std::string question;  // the file's first comment
  fs::path file;
};

std::vector<Experiment> all_experiments();
// By name or by lab; "all" gives every one. Throws Error if there is none.
std::vector<Experiment> find_experiments(const std::string& word);

// The table that it prints. Throws Error if it fails.
std::string run_experiment(const Experiment& experiment, bool on_gpu);

}  // namespace warplab
