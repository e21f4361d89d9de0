// Results as one page that needs no network.
#pragma once

#include "harness/run.hpp"

namespace warplab {

std::string explain_html(const CheckResult& result, const DeviceProfile& device);
std::string run_html(const RunResult& result, const fs::path& main_file);

}  // namespace warplab
