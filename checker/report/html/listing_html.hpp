// A kernel's source beside its cost. A line opens to show its counters and a real warp.
#pragma once

#include "judge/causes/cause.hpp"
#include "report/html/templates.hpp"

namespace warplab {

// For the template listing.html. `number` tells the launches of one page apart. Lines that a cause
// names start out open.
Fields listing_fields(const LaunchProfile& launch, size_t number, const std::vector<Cause>& causes,
                      const DeviceProfile& device);

// The id of a line in that listing, or "" if the launch has no such line.
std::string anchor_of(const LaunchProfile& launch, size_t number, const std::string& file,
                      int line);

}  // namespace warplab
