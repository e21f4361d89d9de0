// The JSON of a check or a finding as a value, for the documents that add to it.
#pragma once

#include "judge/results/result.hpp"
#include "support/json.hpp"

namespace warplab {

Json result_json(const CheckResult& result);
Json finding_json(const Finding& finding);

}  // namespace warplab
