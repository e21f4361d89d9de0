// A kernel's source beside its cost. A line opens to show its counters and a real warp.
#pragma once

#include "explain/cause.hpp"

namespace warplab {

// `number` tells the launches of one page apart. Lines that a cause names start out open.
std::string listing_html(const LaunchProfile& launch, size_t number,
                         const std::vector<Cause>& causes, const DeviceProfile& device);

// The id of a line in that listing, or "" if the launch has no such line.
std::string anchor_of(const LaunchProfile& launch, size_t number, const std::string& file,
                      int line);

}  // namespace warplab
