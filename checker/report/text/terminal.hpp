// Results as text for a person.
#pragma once

#include "judge/check/run.hpp"
#include "report/text/style.hpp"

namespace warplab {

std::string check_text(const CheckResult& result, const Style& style);
// The same without the seed, the path or what to type next.
std::string feedback_text(const CheckResult& result);
// `written` is "" if there is no picture.
std::string photo_text(const CheckResult& result, const std::string& written, const Style& style);
std::string calibration_text(const DeviceProfile& device, const fs::path& file);
// These two are for a run that is still going on.
std::string early_finding_text(const Finding& finding, const Style& style);
std::string run_progress_text(const RunProgress& progress, double seconds, const Style& style);

// The heading, what went wrong, and the speeds.
std::string verdict_text(const CheckResult& result, const Style& style);
std::string diagnostics_text(const Diagnostics& found);
std::string notes_text(const std::vector<Note>& notes);

// Each finding with its line of source, then any other problem.
std::string outcome_text(const Outcome& outcome, const Style& style);

// "kernel.cu:31   the line itself", with a newline.
std::string source_line_text(const std::string& file, int line, const Style& style);

}  // namespace warplab
