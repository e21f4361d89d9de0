#include "lab/filters.hpp"
#include "lab/lab.hpp"
#include "problem.hpp"

namespace warplab {
namespace {

constexpr int kLongestSide = 2048;

struct Filter {
  Taps taps;       // first, because the driver reads only these
  double largest;  // no input's magnitude exceeds it
};

Case make_case(Shape shape, bool lopsided, double largest, Random& random) {
  Filter filter{{}, largest};
  fill_taps(filter.taps.weight, random, lopsided);
  const Fill values = random_reals(lopsided ? -largest : 0, largest);
  return {shape.name() + (lopsided ? ", random taps" : ", Gaussian"),
          {input("in", Element::F32, shape, values), scratch(Element::F32, shape),
           output(Element::F32, shape)},
          filter};
}

std::vector<Case> cases(Random& random) {
  const Shape shapes[] = {{1, 1, 1},   {2, 3, 4},   {37, 1, 1},  {1, 37, 1},  {1, 1, 37},
                          {7, 9, 5},   {15, 17, 3}, {17, 3, 15}, {3, 16, 17}, {31, 33, 2},
                          {33, 2, 31}, {2, 31, 33}, {64, 4, 4},  {255, 2, 1}, {257, 1, 2},
                          {2, 67, 1},  {1, 2, 35},  {518, 2, 2}, {67, 35, 5}};
  std::vector<Case> all;
  for (const Shape shape : shapes) all.push_back(make_case(shape, true, 255, random));
  all.push_back(make_case({21, 20, 19}, false, 255, random));
  all.push_back(make_case({9, 5, 3}, true, 1e30, random));
  all.push_back(make_case({5, 3, 9}, true, 1e-20, random));
  return all;
}

std::vector<Case> cases_of_size(Shape shape, Random& random) {
  if (!shape.fits_in({kLongestSide, kLongestSide, kLongestSide})) return {};
  return {make_case(shape, true, 255, random)};
}

Case counted_case(Random& random) { return make_case({128, 64, 40}, false, 255, random); }

std::vector<Case> benchmarks(Random& random) {
  return {make_case({256, 256, 256}, false, 255, random)};
}

int wrap(int n, int length) { return (n % length + length) % length; }

void oracle(const Inputs& inputs, int row, ExpectedRow& expected) {
  const auto filter = inputs.spec.settings.as<Filter>();
  const float* weight = filter.taps.weight;
  const Shape shape = inputs.shape(0);
  std::vector<double> line(shape.width);  // filtered along y and z
  for (int k = 0; k < kTaps; ++k) {
    const int z = wrap(row / shape.height + k - kRadius, shape.depth);
    for (int j = 0; j < kTaps; ++j) {
      const int y = wrap(row % shape.height + j - kRadius, shape.height);
      add_shifted(line, inputs.row<float>(0, z * shape.height + y), 0,
                  double{weight[k]} * weight[j]);
    }
  }
  for (int x = 0; x < shape.width; ++x) {
    for (int i = 0; i < kTaps; ++i) {
      expected.value[x] += weight[i] * line[wrap(x + i - kRadius, shape.width)];
    }
    expected.tolerance[x] = float_filter_tolerance(3, kTaps, filter.largest);
  }
}

Lab describe() {
  Lab lab;
  lab.title = "Shared memory slowed the Y pass";
  lab.cases = cases;
  lab.benchmarks = benchmarks;
  lab.cases_of_size = cases_of_size;
  lab.limits = {{"width", kLongestSide}, {"height", kLongestSide}, {"depth", kLongestSide}};
  lab.counted_case = counted_case;
  lab.targets = {
      counter_target(
          "sector-ratio", 2.5, "times as many global memory sectors as the accesses need",
          [](const Counters& c) {
            return (c.global_load_sectors + c.global_store_sectors) /
                   std::max(c.global_requests(), (c.global_load_bytes + c.global_store_bytes) / 32);
          }),
      counter_target("l1-passes", 48, "passes through L1 and shared memory per 32 voxels",
                     [](const Counters& c) { return c.l1_passes(); })};
  lab.oracle = oracle;
  lab.shown_settings = [](const Settings& settings) {
    return std::vector{shown_taps(settings.as<Filter>().taps.weight)};
  };
  lab.goal.times_starter = 9;
  return lab;
}

}  // namespace
}  // namespace warplab

WARPLAB_LAB(warplab::describe);
