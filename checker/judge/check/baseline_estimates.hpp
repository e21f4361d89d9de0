// The estimates of a lab's starter and reference, against which a kernel's own are held.
#pragma once

#include "judge/results/result.hpp"

namespace warplab {

// The counters of one of the course's own files, per benchmark. They come from the cache if they
// are there. Throws Error if the file fails.
std::vector<Profiles> sample_course_kernel(const Lab& lab, const fs::path& file);
// The same, as a student edition ships it in place of the reference.
std::string samples_text(const Lab& lab, const fs::path& file);

struct Baselines {
  std::vector<Profiles> starter;
  std::vector<Profiles> reference;
};
Baselines sample_baselines(const Lab& lab);

std::vector<Speed> estimated_speeds(const Lab& lab, const std::vector<Explanation>& own,
                                    const Baselines& baselines, const DeviceProfile& device);

}  // namespace warplab
