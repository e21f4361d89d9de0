// Which cases a check runs: the lab's own, a rubric's, and those that follow from the lab's limits.
#pragma once

#include <cstdint>
#include <vector>

#include "judge/cases/dataset.hpp"
#include "model/lab/lab.hpp"

namespace warplab {

enum class CaseKind : uint8_t {
  Small,      // runs whole, with every check
  Counted,    // the same, and the targets are counted on it
  Benchmark,  // the simulator runs only a sample of the blocks of these two
  Limit,
};

// "small", as in the JSON.
const char* name_of(CaseKind kind);

struct NumberedCase {
  int number = 0;  // from 1, as in reports and in --case
  CaseKind kind = CaseKind::Small;
  Case spec;
  Random random{0};  // for its data
  int launches = 1;  // calls of launch(), each with new data, after one call of prepare()

  bool is_large() const { return kind == CaseKind::Benchmark || kind == CaseKind::Limit; }
  // The data for a run of the whole case. A sample has its own: see judge/check/sampler.cpp.
  Dataset dataset() const;
};

using NumberedCases = std::vector<NumberedCase>;

// All of a lab's cases in the order of their numbers: the small ones, smallest first, then the
// counted case, the benchmarks, and the large cases at the lab's limits. The seed changes the data
// and not the numbers. A rubric's further `rounds` of the small cases and its further `sizes` come
// last, so that they change neither the numbers nor the data of the others.
NumberedCases numbered_cases(const Lab& lab, uint64_t seed, int rounds = 1,
                             const std::vector<Shape>& sizes = {});

// The start of that list, which is quicker to make.
NumberedCases small_cases(const Lab& lab, uint64_t seed);

// Throws Error if there is no case of that number.
const NumberedCase& find_case(const Lab& lab, const NumberedCases& cases, int number);

// Those of one kind. Small cases come smallest first, and others in the order of their numbers.
std::vector<const NumberedCase*> cases_of_kind(const NumberedCases& cases, CaseKind kind);

// Whether a whole run would take seconds and not hours, and fit in memory.
bool can_run_whole(const Case& spec);

// The benchmarks as the simulator samples them. They are always the same, so that estimates are.
std::vector<Case> estimated_cases(const Lab& lab);

}  // namespace warplab
