// Counters, estimates and causes, as parts of the JSON documents.
#pragma once

#include "judge/causes/cause.hpp"
#include "model/gpu/timeline.hpp"
#include "support/json.hpp"

namespace warplab {

Json launches_json(const Profiles& launches, const DeviceProfile& device);
// All but the launches.
Json timeline_json(const Timeline& timeline);
Json explanation_json(const Explanation& explanation);

}  // namespace warplab
