// Results as one page that needs no network.
#pragma once

#include "judge/check/run.hpp"

namespace warplab {

// The body of such a page, without its heading. It is fit for a student's feedback: it shows no
// seed, and of the reference only its figures.
std::string check_html(const CheckResult& result, const DeviceProfile& device);

std::string explain_html(const CheckResult& result, const DeviceProfile& device);
std::string run_html(const RunResult& result, const fs::path& main_file);

}  // namespace warplab
