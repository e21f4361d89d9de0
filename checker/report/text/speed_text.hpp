// Times as bars for the terminal: those of a check, and those of `lab bench`.
#pragma once

#include <string>

#include "judge/results/result.hpp"
#include "judge/timing/bench.hpp"
#include "report/text/style.hpp"

namespace warplab {

// The result must have speeds.
std::string speeds_text(const CheckResult& result, const Style& style);
std::string bench_text(const BenchResult& result, const Style& style);

}  // namespace warplab
