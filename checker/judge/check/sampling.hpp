// A lab's full-size benchmarks on the simulator, of which only a few blocks are run. Their output
// is never judged: they feed the estimate and nothing else.
#pragma once

#include "judge/execution/runner.hpp"

namespace warplab {

struct Sampled {
  std::vector<Profiles> benchmarks;  // all of them, or none
  std::optional<note::NoEstimate> failure;
};

// Always the same, so that estimates are.
std::vector<Case> estimated_cases(const Lab& lab);
Traffic traffic_of(const Lab& lab, const Case& spec);

Sampled sample_benchmarks(const Lab& lab, const fs::path& module, const SimulatorSetup& setup,
                          const Confinement* sandbox = nullptr);
// Of one of the course's own files, from the cache if it is there. Throws Error if it fails.
std::vector<Profiles> sample_course_kernel(const Lab& lab, const fs::path& file);

// The same, as a student edition ships it in place of the reference.
std::string samples_text(const Lab& lab, const fs::path& file);

std::vector<Speed> estimated_speeds(const Lab& lab, const std::vector<Explanation>& own,
                                    const DeviceProfile& device);

}  // namespace warplab
