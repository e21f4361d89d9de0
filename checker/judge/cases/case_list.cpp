#include "judge/cases/case_list.hpp"

#include <algorithm>
#include <cmath>

#include "judge/cases/dataset.hpp"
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

}  // namespace

std::vector<Case> small_cases(const Lab& lab, int rounds, const std::vector<Shape>& sizes,
                              Random& random) {
  std::vector<Case> cases;
  const auto add = [&](const std::vector<Case>& more) {
    cases.insert(cases.end(), more.begin(), more.end());
  };
  for (int round = 0; round < rounds; ++round) add(lab.cases(random));
  for (const Case& thin : thin_cases(lab)) {
    const auto covers = [&](const Case& spec) { return reaches_as_far(spec, thin); };
    if (thin.size() <= kLargestSmallCase && std::none_of(cases.begin(), cases.end(), covers))
      cases.push_back(thin);
  }
  for (const Shape size : sizes) add(lab.cases_of_size(size, random));
  std::stable_sort(cases.begin(), cases.end(),
                   [](const Case& a, const Case& b) { return a.size() < b.size(); });
  return cases;
}

std::vector<Case> large_limit_cases(const Lab& lab) {
  std::vector<Case> cases;
  for (Case& thin : thin_cases(lab)) {
    if (thin.size() > kLargestSmallCase) cases.push_back(std::move(thin));
  }
  for (Case& spec : lab.limits.size() > 1 ? largest_cases(lab) : std::vector<Case>()) {
    if (is_quick_to_sample(spec)) cases.push_back(std::move(spec));
  }

  return cases;
}

bool can_run_whole(const Case& spec) { return largest_buffer(spec) <= size_t{1} << 26U; }

std::vector<Case> estimated_cases(const Lab& lab) {
  Random random(1);
  return lab.benchmarks ? lab.benchmarks(random) : std::vector<Case>();
}

}  // namespace warplab
