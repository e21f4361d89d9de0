// From a record to points.
#pragma once

#include "model/grading/gradebook.hpp"

namespace warplab {

Grade grade_of(const PlannedSubmission& submission, std::optional<Record> record,
               const Scoring& scoring);

// From 0 at the starter's speed to 1 at `full_at` of the reference's. Each doubling earns alike.
double speed_share(double speedup_vs_starter, double speedup_vs_reference, double full_at);

}  // namespace warplab
