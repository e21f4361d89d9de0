#include "report/html.hpp"
#include "report/terminal.hpp"
namespace warplab { std::string explain_html(const CheckResult&, const DeviceProfile&) { return ""; }
std::string run_html(const RunResult&, const fs::path&) {return "";}
std::string explain_text(const CheckResult&, const DeviceProfile&, const Style&){return "";}
std::string calibration_text(const DeviceProfile&, const fs::path&){return "";} }
