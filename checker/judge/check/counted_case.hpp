// Counts a lab's targets, and notices kernels whose counters would not show what the job costs.
#pragma once

#include "judge/check/case_checker.hpp"

namespace warplab {

// Runs the lab's counted case, and fills in the result's targets if the kernel gets it right.
void count_targets(const Lab& lab, const CheckOptions& options, CaseChecker& checker,
                   CheckResult& result);

// Takes the targets' values away again if the host did the work of that launch.
void check_who_did_the_work(const Case& spec, const CountedLaunch& launch, CheckResult& result);

// The same if the lab forbids libraries, and the kernel's module has used one.
void check_for_libraries(const Lab& lab, const fs::path& module, CheckResult& result);

// Fills in the targets that Target::measure_timeline gives, after `count_targets`.
void count_timeline_targets(const Lab& lab, const Timeline& timeline, CheckResult& result);

// Whether the counted case's launches show a kernel that Lab::starter_is_one_block applies to.
bool is_too_slow_for_the_benchmark(const Lab& lab, const Profiles& counted);

}  // namespace warplab
