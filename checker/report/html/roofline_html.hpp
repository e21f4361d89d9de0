// The roofline, drawn as SVG.
#pragma once

#include "judge/performance/roofline.hpp"
#include "report/html/prose_html.hpp"

namespace warplab {

// For the template roofline.html.
Fields roofline_fields(const Roofline& roofline, Prose& prose);

}  // namespace warplab
