// The same jobs as a Slurm job array. The output folder must be on a file system that nodes share.
#pragma once

#include "instructor/grading/pool.hpp"

namespace warplab {

// Submits the array and a job that writes the reports after it, and waits. Ctrl-C cancels both, and
// any other end of ours leaves them to finish. `say` is told the jobs' numbers.
void run_on_slurm(const Store& store, const std::vector<std::string>& keys, const Rubric& rubric,
                  const std::function<void(const std::string&)>& say, const JobEnded& ended);

// Inside a task of that array: its share of the batch.
std::vector<std::string> keys_of_this_task(const Store& store, const std::string& batch);

}  // namespace warplab
