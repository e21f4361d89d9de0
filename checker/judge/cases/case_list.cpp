#include "judge/cases/case_list.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <numeric>
#include <utility>

#include "support/error.hpp"

namespace warplab {
namespace {

constexpr size_t kLargestSmallCase = 20'000;

size_t largest_buffer(const Case& spec) {
  size_t cells = 0;
  for (const Buffer& buffer : spec.buffers) cells = std::max(cells, buffer.shape.cells());
  return cells;
}

std::vector<Case> cases_with(const Lab& lab, std::vector<int> sizes) {
  Random random(1);
  std::vector<Case> cases;
  if (lab.cases_with_sizes) {
    cases = lab.cases_with_sizes(sizes, random);
  } else if (sizes.size() <= 3) {
    sizes.resize(3, 1);
    cases = lab.cases_of_size({sizes[0], sizes[1], sizes[2]}, random);
  }
  if (cases.empty())
    throw Error(
        "the lab {} has `limits`, but neither `cases_of_size` nor `cases_with_sizes` gives a case "
        "that reaches them",
        lab.name);
  return cases;
}

// Each has one size at its limit, and the others at 1.
std::vector<Case> thin_cases(const Lab& lab) {
  std::vector<Case> all;
  for (size_t i = 0; i < lab.limits.size(); ++i) {
    std::vector<int> sizes(lab.limits.size(), 1);
    sizes[i] = lab.limits[i].largest;
    for (Case& spec : cases_with(lab, sizes)) all.push_back(std::move(spec));
  }
  return all;
}

// Every size is at its limit. If no GPU could hold that, the last size is cut down until the number
// of values just overflows an int.
std::vector<Case> largest_cases(const Lab& lab) {
  constexpr double kMostCells = 1.02 * INT_MAX;
  std::vector<int> sizes;
  sizes.reserve(lab.limits.size());
  for (const SizeLimit& limit : lab.limits) sizes.push_back(limit.largest);
  const auto cells = static_cast<double>(largest_buffer(cases_with(lab, sizes)[0]));
  if (cells > kMostCells)
    sizes.back() = static_cast<int>(std::ceil(sizes.back() * kMostCells / cells));
  return cases_with(lab, sizes);
}

// A sample makes all of a positional input, and the first rows of any other.
bool is_quick_to_sample(const Case& spec) {
  constexpr size_t kMostValues = 1 << 23;
  return std::all_of(spec.buffers.begin(), spec.buffers.end(), [](const Buffer& buffer) {
    const size_t rows =
        std::min(buffer.shape.rows(), buffer.positional ? INT_MAX : Dataset::kSampledRows);
    return buffer.role != Role::Input || rows * buffer.row_values() <= kMostValues;
  });
}

bool reaches_as_far(const Case& spec, const Case& other) {
  return std::equal(spec.buffers.begin(), spec.buffers.end(), other.buffers.begin(),
                    other.buffers.end(), [](const Buffer& own, const Buffer& theirs) {
                      return own.element == theirs.element && theirs.shape.fits_in(own.shape);
                    });
}

// Thin cases are slow for their size, and launching them again would show nothing more.
bool has_a_few_blocks(const Case& spec) {
  const size_t size = spec.size();
  if (spec.output().is_array) return size >= 8000 && size <= 20'000;
  return size >= 1000 && size <= 3200 && spec.output().shape.fits_in({128, 128, 128});
}

int launches_of_small_case(int number, const Case& spec) {
  constexpr int kCasesLaunchedThreeTimes = 3;
  if (number <= kCasesLaunchedThreeTimes) return 3;
  return spec.size() <= 24 || has_a_few_blocks(spec) ? 2 : 1;
}

void add_case(NumberedCases& cases, CaseKind kind, Case spec, Random random) {
  const int number = static_cast<int>(cases.size()) + 1;
  const int launches = kind == CaseKind::Small ? launches_of_small_case(number, spec) : 1;
  cases.push_back({number, kind, std::move(spec), random, launches});
}

// A case's size may depend on the seed, as a sparse matrix's does. So the order, and the thin cases
// that are needed, come from the cases of a fixed seed.
NumberedCases number_small_cases(const Lab& lab, const std::vector<Case>& thin, Random& random) {
  std::vector<Case> own = lab.cases(random);
  Random fixed(1);
  std::vector<Case> usual = lab.cases(fixed);
  if (usual.size() != own.size()) usual = own;
  for (const Case& extra : thin) {
    const auto covers = [&](const Case& spec) { return reaches_as_far(spec, extra); };
    if (extra.size() > kLargestSmallCase || std::any_of(usual.begin(), usual.end(), covers))
      continue;
    own.push_back(extra);
    usual.push_back(extra);
  }
  std::vector<size_t> order(own.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](size_t a, size_t b) { return usual[a].size() < usual[b].size(); });
  NumberedCases cases;
  for (const size_t i : order)
    add_case(cases, CaseKind::Small, std::move(own[i]), Random(random.next()));
  return cases;
}

}  // namespace

const char* name_of(CaseKind kind) {
  constexpr std::array kNames{"small", "counted", "benchmark", "limit"};
  return kNames.at(static_cast<size_t>(kind));
}

Dataset NumberedCase::dataset() const {
  const bool is_ragged = kind == CaseKind::Small || kind == CaseKind::Limit;
  return {spec, random, is_ragged ? Dataset::Layout::Ragged : Dataset::Layout::Benchmark};
}

NumberedCases small_cases(const Lab& lab, uint64_t seed) {
  Random random(seed);
  return number_small_cases(lab, thin_cases(lab), random);
}

NumberedCases numbered_cases(const Lab& lab, uint64_t seed, int rounds,
                             const std::vector<Shape>& sizes) {
  Random random(seed);
  const std::vector<Case> thin = thin_cases(lab);
  NumberedCases cases = number_small_cases(lab, thin, random);
  if (lab.counted_case) {
    Random fixed(1);  // so that the counts are the same in every check
    Case spec = lab.counted_case(fixed);
    add_case(cases, CaseKind::Counted, std::move(spec), fixed);
  }
  for (Case& spec : estimated_cases(lab))
    add_case(cases, CaseKind::Benchmark, std::move(spec), Random(seed));
  for (const Case& spec : thin) {
    if (spec.size() > kLargestSmallCase) add_case(cases, CaseKind::Limit, spec, Random(seed));
  }
  for (Case& spec : lab.limits.size() > 1 ? largest_cases(lab) : std::vector<Case>()) {
    if (is_quick_to_sample(spec)) add_case(cases, CaseKind::Limit, std::move(spec), Random(seed));
  }

  const auto add_small = [&](std::vector<Case> more) {
    for (Case& spec : more)
      add_case(cases, CaseKind::Small, std::move(spec), Random(random.next()));
  };
  for (int round = 1; round < rounds; ++round) add_small(lab.cases(random));
  for (const Shape size : sizes) add_small(lab.cases_of_size(size, random));
  return cases;
}

const NumberedCase& find_case(const Lab& lab, const NumberedCases& cases, int number) {
  if (number < 1 || number > static_cast<int>(cases.size()))
    throw Error("there is no case {}. The cases of {} are numbered from 1 to {}", number, lab.name,
                cases.size());
  return cases[number - 1];
}

std::vector<const NumberedCase*> cases_of_kind(const NumberedCases& cases, CaseKind kind) {
  std::vector<const NumberedCase*> chosen;
  for (const NumberedCase& one : cases) {
    if (one.kind == kind) chosen.push_back(&one);
  }
  if (kind == CaseKind::Small) {
    std::stable_sort(chosen.begin(), chosen.end(),
                     [](const NumberedCase* a, const NumberedCase* b) {
                       return a->spec.size() < b->spec.size();
                     });
  }
  return chosen;
}

bool can_run_whole(const Case& spec) { return largest_buffer(spec) <= size_t{1} << 26U; }

std::vector<Case> estimated_cases(const Lab& lab) {
  Random random(1);
  return lab.benchmarks ? lab.benchmarks(random) : std::vector<Case>();
}

}  // namespace warplab
