// The JSON of `lab explain`.
#pragma once

#include <string>

#include "judge/results/result.hpp"

namespace warplab {

std::string explain_json(const CheckResult& result, const DeviceProfile& device);

}  // namespace warplab
