// Jobs on this machine, each in a process of its own, so that none can take the others down.
#pragma once

#include "instructor/grading/store.hpp"

namespace warplab {

// Told of each job that ends, from any thread but one at a time.
using JobEnded = std::function<void(const std::string& key)>;

// As many as there are cores, and memory for.
int usual_workers();

// Every job has a record afterwards, if only of a failure.
void run_jobs(const Store& store, const std::vector<std::string>& keys, int workers,
              const JobEnded& ended);

}  // namespace warplab
