// The drawing that goes with a cause: a real request of a warp, or else a small chart of the
// cause's evidence.
#pragma once

#include "judge/causes/cause.hpp"
#include "report/html/prose_html.hpp"

namespace warplab {

// Each item is for the template figure.html.
FieldList cause_figures(const Cause& cause, Prose& prose);

// Likewise.
Fields warp_figure(const WarpSample& sample, Prose& prose);

// For the template cells.html: a row of `count` squares, of which the first `filled` are shaded.
FieldList cell_fields(int filled, int count);

}  // namespace warplab
