#include "judge/results/case_result.hpp"

#include <algorithm>
#include <array>

namespace warplab {

const char* name_of(CaseGroup group) {
  constexpr std::array kNames{"tiny", "ordinary", "large", "repeated"};
  return kNames.at(static_cast<size_t>(group));
}

void CaseResult::add(FindingKind kind_found) {
  if (std::count(findings.begin(), findings.end(), kind_found) == 0) findings.push_back(kind_found);
}

CaseResult result_for(const NumberedCase& numbered) {
  constexpr size_t kLargestTinyCase = 256;
  CaseGroup group =
      numbered.spec.size() <= kLargestTinyCase ? CaseGroup::Tiny : CaseGroup::Ordinary;
  if (numbered.is_large()) group = CaseGroup::Large;
  return {numbered.number, numbered.spec.name, numbered.kind, group, numbered.launches > 1};
}

GroupResult result_of(CaseGroup group, const std::vector<CaseResult>& results) {
  const bool of_repeats = group == CaseGroup::Repeated;
  GroupResult total;
  for (const CaseResult& one : results) {
    if (of_repeats ? !one.is_repeated : one.group != group) continue;
    ++total.cases;
    if (one.passed || (one.fails_only_when_repeated && !of_repeats)) ++total.passed;
  }
  return total;
}

}  // namespace warplab
