// The parts of a check's JSON that describe single cases, and the change since the previous check.
#pragma once

#include "judge/results/result.hpp"
#include "support/json.hpp"

namespace warplab {

Json case_result_json(const CaseResult& result);
Json case_view_json(const CaseView& view);
Json since_previous_json(const SincePreviousCheck& since);

}  // namespace warplab
