// The roofline, drawn in characters.
#pragma once

#include <string>

#include "judge/performance/roofline.hpp"
#include "report/text/style.hpp"

namespace warplab {

// A logarithmic axis from one power of ten to another.
struct LogAxis {
  int low = 0;  // the exponents
  int high = 1;

  // From 0 at the low end to 1 at the high end.
  double place_of(double value) const;
  double value_at(double place) const;
};

// They have room for every point, and for the corner of every roof. The page uses them too.
LogAxis intensity_axis(const Roofline& roofline);
LogAxis rate_axis(const Roofline& roofline);

// The character that stands for a point: "S", "Y", "R", or a kernel's number.
std::string point_mark(const Roofline& roofline, size_t index);

// The chart, its table, and how to read them.
std::string roofline_text(const Roofline& roofline, const Style& style);

}  // namespace warplab
