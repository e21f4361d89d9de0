// Turns the record of a check into points.
#pragma once

#include <optional>

#include "model/grading/gradebook.hpp"

namespace warplab {

Grade grade_of(const ClassMember& member, std::optional<Record> record, const Scoring& scoring);

// From 0 at the starter's speed to 1 at `full_at` of the reference's. Each doubling earns the same.
double speed_share(double speedup_vs_starter, double speedup_vs_reference, double full_at);

}  // namespace warplab
