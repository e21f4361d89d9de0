// Checks one submission, in a sandbox.
#pragma once

#include "instructor/grading/store.hpp"

namespace warplab {

// Checks the job and saves its record, unless that is done already. Safe among processes.
void check_submission(const Store& store, const std::string& key);

// Throws Error unless the starter passes as that job would be run. On a machine that cannot even do
// that, every student would seem to have failed.
void require_starter_passes(const Store& store, const Job& job);

}  // namespace warplab
