// How each case of a check went, and the groups of cases that a rubric can give credit for.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "judge/cases/case_list.hpp"
#include "model/findings/finding.hpp"

namespace warplab {

enum class CaseGroup : uint8_t {
  Tiny,      // of at most 256 elements, so one block is enough
  Ordinary,  // the other small cases, and the counted case
  Large,     // the benchmarks, and the large cases at the lab's limits
  Repeated,  // the small cases in which launch() is called again with new data
};

inline constexpr std::array kCaseGroups{CaseGroup::Tiny, CaseGroup::Ordinary, CaseGroup::Large,
                                        CaseGroup::Repeated};

// "tiny", "ordinary", "large" or "repeated", as in the JSON.
const char* name_of(CaseGroup group);

struct CaseResult {
  int number = 0;
  std::string name;
  CaseKind kind = CaseKind::Small;
  CaseGroup group = CaseGroup::Ordinary;  // never Repeated: such a case is in two groups
  bool is_repeated = false;
  bool passed = false;  // every launch ran to its end, with the right output and no finding
  bool fails_only_when_repeated = false;
  std::vector<FindingKind> findings;
  // By the student's code in this case's first launch, or in the later launch that failed.
  std::string printed;

  void add(FindingKind kind_found);  // unless it is there already
};

// Of a case that has not passed yet.
CaseResult result_for(const NumberedCase& numbered);

struct GroupResult {
  int cases = 0;
  int passed = 0;
};

// A case that fails only in a later launch counts against Repeated, and not against its own group.
GroupResult result_of(CaseGroup group, const std::vector<CaseResult>& results);

}  // namespace warplab
