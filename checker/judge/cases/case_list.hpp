// Which cases a check runs: the lab's own, a rubric's, and those that follow from the lab's limits.
#pragma once

#include "model/lab/lab.hpp"

namespace warplab {

// Those that are small enough to run whole on the simulator, smallest first. `rounds` repeats the
// lab's own cases, and `sizes` asks for further ones.
std::vector<Case> small_cases(const Lab& lab, int rounds, const std::vector<Shape>& sizes,
                              Random& random);

// The cases at the lab's limits that are too large for that.
std::vector<Case> large_limit_cases(const Lab& lab);

// Whether a whole run would take seconds and not hours, and fit in memory.
bool can_run_whole(const Case& spec);

// The benchmarks as the simulator samples them. They are always the same, so that estimates are.
std::vector<Case> estimated_cases(const Lab& lab);

}  // namespace warplab
