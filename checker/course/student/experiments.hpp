// Finds and runs the walkthroughs' side experiments.
#pragma once

#include "model/course/experiment.hpp"

namespace warplab {

std::vector<Experiment> all_experiments();
// By name or by lab; "all" gives every one. Throws Error if there is none.
std::vector<Experiment> find_experiments(const std::string& word);

// The table that it prints. Throws Error if it fails.
std::string run_experiment(const Experiment& experiment, bool on_gpu);

}  // namespace warplab
