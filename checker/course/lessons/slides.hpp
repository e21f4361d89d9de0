// The decks of slides/, built by Marp's command line.
#pragma once

#include "judge/check/check.hpp"

namespace warplab {

struct BuiltSlides {
  std::vector<fs::path> files;
  std::string note;  // why there is no PDF, if there is none
};

// Installs Marp with npm the first time, unless it is on PATH. Throws Error.
BuiltSlides build_slides(const fs::path& folder, const StatusCallback& progress);

}  // namespace warplab
