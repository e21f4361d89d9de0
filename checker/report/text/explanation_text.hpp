// Causes and targets, for the terminal.
#pragma once

#include <string>

#include "judge/results/result.hpp"
#include "report/text/kernel_text.hpp"
#include "report/text/style.hpp"
#include "report/words/cause_words.hpp"

namespace warplab {

// `label` goes before the title, as in "1. ".
std::string cause_text(const Cause& cause, const std::string& label, const Style& style);
// The first `most` causes, and any loads that were deleted. The minor causes follow if `most` is
// more than 1.
std::string causes_text(const Explanation& explanation, size_t most, const Style& style);
// Each target, with the lines behind it if it was missed.
std::string targets_text(const CheckResult& result, const Style& style);

}  // namespace warplab
