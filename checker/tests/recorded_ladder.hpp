// Which of the labs' kernels have times and counters that were recorded on an H100.
#pragma once

#include <algorithm>
#include <vector>

#include "tests/helpers.hpp"

namespace warplab::testing {

// The lab's ladder, without the kernels that docs/timing.md lists as not yet measured.
inline std::vector<fs::path> recorded_ladder_of(const Lab& lab) {
  if (lab.name == "12-streams") return {};
  std::vector<fs::path> files = ladder_of(lab);
  const fs::path unmeasured =
      course_folder() / "solutions/02-tiled-convolution/steps/3-tensor-cores.cu";
  files.erase(std::remove(files.begin(), files.end(), unmeasured), files.end());
  return files;
}

}  // namespace warplab::testing
