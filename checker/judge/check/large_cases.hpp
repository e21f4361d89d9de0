// The benchmarks and the large cases at a lab's limits, on the simulator. A sample of the blocks of
// each is run, and the whole case only if that sample leaves a doubt.
#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "judge/check/check.hpp"
#include "judge/check/sampler.hpp"

namespace warplab {

struct LargeCase {
  const NumberedCase* numbered = nullptr;
  // None if the sample would show nothing that the benchmarks' do not, or was no longer needed.
  std::optional<Sample> sample;
  std::optional<CaseView> view;  // with CheckOptions::only_case
};

// The benchmarks come first. It stops early once `needless` is set.
std::vector<LargeCase> sample_large_cases(const SimulatedKernel& kernel, const NumberedCases& cases,
                                          const CheckOptions& options,
                                          const std::atomic<bool>& needless);

// Gives each case its result. Only the first case of a check that fails adds findings.
void judge_large_cases(const SimulatedKernel& kernel, const std::vector<LargeCase>& cases,
                       const CheckOptions& options, CheckResult& result);

}  // namespace warplab
