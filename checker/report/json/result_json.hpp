// The JSON of a check as a value, for the documents that add to it.
#pragma once

#include "judge/results/result.hpp"
#include "support/json.hpp"

namespace warplab {

Json result_json(const CheckResult& result);

}  // namespace warplab
