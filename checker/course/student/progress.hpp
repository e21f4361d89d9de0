// How far the student has come, kept in .warplab/progress.json.
#pragma once

#include <string>

#include "judge/results/result.hpp"
#include "model/course/lab_status.hpp"

namespace warplab {

// Both throw Error, and leave the file alone, if it is damaged or from a later release.
std::vector<LabStatus> all_lab_statuses();
// Only a check of kernel.cu on all the cases is recorded.
void record_check(const Lab& lab, const CheckResult& result);

// Counts one more hint on that topic, and returns how many that makes.
int record_hint(const Lab& lab, const std::string& topic);

}  // namespace warplab
