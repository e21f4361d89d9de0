// The reports of `lab explain` and `lab run`, as text for a person.
#pragma once

#include "judge/check/run.hpp"
#include "report/text/style.hpp"

namespace warplab {

std::string explain_text(const CheckResult& result, const DeviceProfile& device,
                         const Style& style);
std::string run_text(const RunResult& result, const Style& style);

}  // namespace warplab
