// Counts a lab's targets, and notices kernels whose counters would not show what the job costs.
#pragma once

#include "judge/check/case_checker.hpp"

namespace warplab {

// Runs the lab's counted case, and fills in the result's targets if the kernel gets it right.
void count_targets(const Lab& lab, const CheckOptions& options, CaseChecker& checker,
                   CheckResult& result);

// Takes the targets' values away again if the host did the work of that launch.
void check_who_did_the_work(const Case& spec, const CountedLaunch& launch, CheckResult& result);

}  // namespace warplab
