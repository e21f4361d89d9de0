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

bool CheckResult::complete() const {
  const auto met = [](const TargetResult& target) { return target.met(); };
  return verdict == Verdict::Correct && std::all_of(targets.begin(), targets.end(), met);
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
