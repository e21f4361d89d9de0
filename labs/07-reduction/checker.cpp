// The lab's cases, its right answers and its targets.
#include <cmath>

#include "lab/arrays.hpp"
#include "problem.hpp"

namespace warplab {
namespace {

constexpr int kLongest = 1 << 26;

// `error` is what each addition may lose, as a share of the sum of all the magnitudes.
Case make_case(int n, const std::string& data, Fill fill, double error = 0) {
  return {"n = " + std::to_string(n) + ", " + data,
          {input_array("in", Element::F32, n, std::move(fill)),
           scratch(Element::F32, {scratch_length(n)}), output_array(Element::F32, 1, "sum")},
          error,
          static_cast<size_t>(n)};
}

// Every partial sum is a whole number below 2^24, so it is exact in any order. In a short array
// all the values are positive, so that one that is dropped or added twice always shows.
Case exact_case(int n, Random& /*random*/) {
  if (n <= 1 << 21) return make_case(n, "whole numbers", random_integers(1, 7));
  return make_case(n, "whole numbers", [](Position, Random& random) {
    return random.integer(0, 7) == 0 ? 1 : random.integer(-3, 3);
  });
}

std::vector<Case> cases(Random& random) {
  std::vector<Case> all;
  for (const int n : awkward_lengths()) all.push_back(exact_case(n, random));
  for (const int n : {7, 40, 300})
    all.push_back(make_case(n, "fractions", random_reals(-1, 3), 0x1p-24));
  all.push_back(make_case(37, "large negative numbers", random_reals(-1e30, 0), 0x1p-24));
  return all;
}

void oracle(const Inputs& inputs, int /*row*/, ExpectedRow& expected) {
  const Shape shape = inputs.shape(0);
  double magnitudes = 0;
  double sum = 0;
  for (int row = 0; row < shape.height; ++row) {
    const auto* values = inputs.row<float>(0, row);
    for (int i = 0; i < shape.width; ++i) {
      sum += values[i];
      magnitudes += std::abs(values[i]);
    }
  }
  expected.value[0] = sum;
  expected.tolerance[0] =
      inputs.spec.settings.as<double>() * static_cast<double>(shape.cells()) * magnitudes;
}

Lab describe() {
  Lab lab;
  lab.title = "My tree leaves most of the GPU idle";
  lab.cases = cases;
  set_longest_array(lab, kLongest, exact_case);
  lab.counted_case = [](Random& random) { return exact_case(1 << 21, random); };
  lab.benchmarks = [](Random& random) { return std::vector{exact_case(kLongest, random)}; };
  lab.oracle = oracle;
  lab.is_reduction = true;
  lab.targets = {counter_target("instructions", 30, "instructions per element",
                                [](const Counters& c) { return c.instructions; }),
                 counter_target("barriers", 2.5, "barriers per 32 elements",
                                [](const Counters& c) { return c.barriers; })};
  lab.least_speedup = 3;
  lab.goal.share_of_floor = 0.95;
  lab.goal.share_of_libraries = 1;
  lab.forbids_libraries = true;
  return lab;
}

}  // namespace
}  // namespace warplab

WARPLAB_LAB(warplab::describe);
