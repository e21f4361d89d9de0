// One real request of one warp, drawn as SVG over sectors, over banks, or at a branch.
#pragma once

#include "model/gpu/profile.hpp"

namespace warplab {

struct Drawing {
  std::string svg;
  std::string caption;  // plain text
};

// A figure in a file of its own is shown on pages of any colour, so it brings its own colours.
enum class DrawingColours : uint8_t { FromPage, Own };

Drawing draw(const WarpSample& sample, DrawingColours colours);

}  // namespace warplab
