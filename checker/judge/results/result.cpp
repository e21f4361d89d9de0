#include "judge/results/result.hpp"

#include <algorithm>
#include <array>

namespace warplab {

const char* name_of(Verdict verdict) {
  constexpr std::array kNames{"correct", "wrong",   "compile-error",
                              "crashed", "timeout", "unsupported"};
  return kNames.at(static_cast<size_t>(verdict));
}

int exit_code_of(Verdict verdict) {
  if (verdict == Verdict::Correct) return 0;
  return verdict == Verdict::Unsupported ? 2 : 1;
}

int CheckResult::failed_cases() const {
  return static_cast<int>(std::count_if(case_results.begin(), case_results.end(),
                                        [](const CaseResult& one) { return !one.passed; }));
}

bool CheckResult::meets_every_target() const {
  return std::all_of(targets.begin(), targets.end(),
                     [](const TargetResult& target) { return target.met(); });
}

bool CheckResult::complete() const {
  return verdict == Verdict::Correct && !only_case && meets_every_target() && is_fast_enough();
}

void Outcome::add(Finding finding) {
  if (finding.kind != FindingKind::NoProgress) {
    verdict = Verdict::Wrong;
  } else if (verdict != Verdict::Wrong) {
    verdict = Verdict::Timeout;
  }
  findings.push_back(std::move(finding));
}

void Outcome::fail(Verdict failure, Problem why) {
  if (verdict == Verdict::Correct) verdict = failure;
  if (!problem) problem = std::move(why);
}

}  // namespace warplab
