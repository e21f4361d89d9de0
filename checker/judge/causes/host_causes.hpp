// Why a program is slow in the way that it queues copies and launches, from its timeline.
#pragma once

#include "judge/causes/cause.hpp"
#include "model/gpu/timeline.hpp"

namespace warplab {

// Ranks them among the explanation's other causes, by the time that each would save. The
// explanation keeps the timeline.
void add_host_causes(Explanation& explanation, const Timeline& timeline,
                     const DeviceProfile& device);

}  // namespace warplab
