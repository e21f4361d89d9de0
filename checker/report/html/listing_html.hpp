// A kernel's source beside its cost and its PTX. A line opens to show its counters, a real request
// of a warp, and all its instructions.
#pragma once

#include <string>

#include "judge/causes/cause.hpp"
#include "report/html/prose_html.hpp"

namespace warplab {

// The rows for the template listing.html. `number` tells the launches of one page apart.
FieldList listing_rows(const LaunchProfile& launch, size_t number, const Explanation& explanation,
                       const DeviceProfile& device, Prose& prose);

// The id of a line in that listing, or "" if the launch has no such line.
std::string anchor_of(const LaunchProfile& launch, size_t number, const std::string& file,
                      int line);

}  // namespace warplab
