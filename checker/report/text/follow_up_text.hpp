// The parts of a check's report that look beyond it: what has changed since the previous check, and
// which commands to run next.
#pragma once

#include <string>

#include "judge/results/result.hpp"
#include "report/text/style.hpp"

namespace warplab {

std::string changes_text(const CheckResult& result, const Style& style);
std::string next_steps_text(const CheckResult& result, const Style& style);

// "./lab hint 4", with --file if the check was not of the lab's usual file.
std::string command_for(const std::string& subcommand, const CheckResult& result);

// The case of the first finding or other failure, or 0 if there is none.
int first_failed_case(const CheckResult& result);

}  // namespace warplab
