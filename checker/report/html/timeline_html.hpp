// The drawing of a timeline, with a row for each stream.
#pragma once

#include "model/gpu/timeline.hpp"
#include "report/html/templates.hpp"

namespace warplab {

// For the template timeline.html. It is false if there is nothing to draw.
Field timeline_field(const Timeline& timeline);

}  // namespace warplab
