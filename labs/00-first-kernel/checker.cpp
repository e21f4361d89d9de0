// The lab's cases, its right answers and its targets.
#include <cmath>

#include "lab/arrays.hpp"

namespace warplab {
namespace {

constexpr int kLongest = 1 << 26;
constexpr int kCounted = 1 << 18;

Case make_case(int n, Random& random) {
  const Fill values = random_reals(-100, 100);
  return {"n = " + std::to_string(n),
          {input_array("x", Element::F32, n, values), input_array("y", Element::F32, n, values),
           output_array(Element::F32, n)},
          static_cast<float>(random.real(1.1, 2.9) * random.pick({-1, 1}))};
}

std::vector<Case> cases(Random& random) {
  std::vector<Case> all;
  for (const int n : awkward_lengths()) all.push_back(make_case(n, random));
  return all;
}

void oracle(const Inputs& inputs, int row, ExpectedRow& expected) {
  const double a = inputs.spec.settings.as<float>();
  const auto* x = inputs.row<float>(0, row);
  const auto* y = inputs.row<float>(1, row);
  for (int i = 0; i < inputs.shape(0).width; ++i) {
    expected.value[i] = a * x[i] + y[i];
    expected.tolerance[i] = 0x1p-22 * (std::abs(a * x[i]) + std::abs(y[i]));  // a few roundings
  }
}

double elements_per_block(const Profiles& launches) {
  double most = 0;
  for (const LaunchProfile& launch : launches) most = std::max(most, kCounted / launch.blocks());
  return most;
}

Lab describe() {
  Lab lab;
  lab.title = "My GPU is slower than my CPU";
  lab.cases = cases;
  set_longest_array(lab, kLongest, make_case);
  lab.counted_case = [](Random& random) { return make_case(kCounted, random); };
  lab.benchmarks = [](Random& random) { return std::vector{make_case(kLongest, random)}; };
  lab.oracle = oracle;
  lab.shown_settings = [](const Settings& settings) {
    return std::vector<ShownSetting>{{"a", {settings.as<float>()}}};
  };
  lab.targets = {
      counter_target("l1-passes", 16, "passes through L1 per 32 elements",
                     [](const Counters& c) { return c.l1_passes(); }),
      launch_target("elements-per-block", 10'000, "elements per block", elements_per_block)};
  lab.least_speedup = 5000;
  lab.starter_is_one_block = true;
  lab.goal.share_of_floor = 0.95;
  lab.forbids_libraries = true;
  return lab;
}

}  // namespace
}  // namespace warplab

WARPLAB_LAB(warplab::describe);
