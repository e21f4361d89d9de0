// A timeline in characters, with one row for each part of the GPU that can work by itself.
#pragma once

#include <string>

#include "model/gpu/timeline.hpp"
#include "report/text/style.hpp"

namespace warplab {

std::string timeline_text(const Timeline& timeline, const Style& style);

}  // namespace warplab
