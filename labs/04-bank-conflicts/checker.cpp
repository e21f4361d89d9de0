#include "lab/filters.hpp"
#include "lab/lab.hpp"
#include "problem.hpp"

namespace warplab {
namespace {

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
  std::vector<Case> all;
  for (const Shape shape : awkward_images()) all.push_back(make_case(shape, true, 255, random));
  all.push_back(make_case({113, 65}, false, 255, random));
  all.push_back(make_case({23, 9}, true, 1e30, random));
  all.push_back(make_case({9, 23}, true, 1e-20, random));
  return all;
}

std::vector<Case> cases_of_size(Shape shape, Random& random) {
  if (!shape.fits_in(kLargestImage)) return {};
  return {make_case(shape, true, 255, random)};
}

Case counted_case(Random& random) { return make_case({1024, 256}, false, 255, random); }

Case photo_case(const Photo& photo, Random& random) {
  Case spec = make_case(photo.shape, false, 255, random);
  spec.buffers[0].fill = photo.greys();
  return spec;
}

std::vector<Case> benchmarks(Random& random) {
  return {make_case({6144, 6144}, false, 255, random)};
}

void oracle(const Inputs& inputs, int y, ExpectedRow& expected) {
  const auto filter = inputs.spec.settings.as<Filter>();
  const Shape shape = inputs.shape(0);
  std::vector<double> line(shape.width);  // filtered along the columns
  for (int j = 0; j < kTaps; ++j) {
    if (y + j - kRadius < 0 || y + j - kRadius >= shape.height) continue;
    add_shifted<double>(line, inputs.row<float>(0, y + j - kRadius), 0, filter.taps.weight[j]);
  }
  for (int i = 0; i < kTaps; ++i) {
    add_shifted<double>(expected.value, line.data(), i - kRadius, filter.taps.weight[i]);
  }
  expected.tolerance.assign(shape.width, float_filter_tolerance(2, kTaps, filter.largest));
}

Lab describe() {
  Lab lab;
  lab.title = "The new card is slower";
  lab.cases = cases;
  lab.benchmarks = benchmarks;
  lab.cases_of_size = cases_of_size;
  lab.limits = {{"width", kLargestImage.width}, {"height", kLargestImage.height}};
  lab.counted_case = counted_case;
  lab.targets = {
      counter_target(
          "bank-conflicts", 8, "extra wavefronts from bank conflicts per 32 pixels",
          [](const Counters& c) { return c.shared_wavefronts() - c.fewest_shared_wavefronts(); }),
      counter_target("l1-passes", 50, "passes through L1 and shared memory per 32 pixels",
                     [](const Counters& c) { return c.l1_passes(); })};
  lab.least_speedup = 1.05;  // two transposing passes with no conflicts gain little more than this
  lab.photo_case = photo_case;
  lab.oracle = oracle;
  lab.shown_settings = [](const Settings& settings) {
    return std::vector{shown_taps(settings.as<Filter>().taps.weight)};
  };
  lab.goal.share_of_floor = 0.88;
  return lab;
}

}  // namespace
}  // namespace warplab

WARPLAB_LAB(warplab::describe);
