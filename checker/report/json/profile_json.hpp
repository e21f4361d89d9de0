// Counters, estimates and causes, as parts of the JSON documents.
#pragma once

#include "judge/results/result.hpp"
#include "model/gpu/timeline.hpp"
#include "support/json.hpp"

namespace warplab {

Json launches_json(const Profiles& launches, const DeviceProfile& device);
Json timeline_json(const Timeline& timeline);
// All but the launches.
Json explanation_json(const Explanation& explanation);
// Empty unless the target was missed.
Json target_lines_json(const TargetResult& target);

}  // namespace warplab
