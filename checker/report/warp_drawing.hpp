// One real request of one warp, drawn as SVG over sectors, over banks, or at a branch.
#pragma once

#include "analysis/profile.hpp"

namespace warplab {

struct Drawing {
  std::string svg;      // takes its colour from the text around it
  std::string caption;  // plain text
};

Drawing draw(const WarpSample& sample);

}  // namespace warplab
