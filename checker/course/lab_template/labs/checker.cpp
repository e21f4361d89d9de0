// The lab's cases, its right answers and its targets. lab/lab.hpp describes each field.
#include "lab/lab.hpp"

namespace warplab {
namespace {

Case make_case(Shape shape) {
  return {shape.name(),
          {input("in", Element::U8, shape, random_integers(0, 255)), output(Element::U8, shape)}};
}

std::vector<Case> cases(Random& /*random*/) {
  std::vector<Case> all;
  for (const Shape shape : awkward_images()) all.push_back(make_case(shape));
  return all;
}

std::vector<Case> cases_of_size(Shape shape, Random& /*random*/) {
  if (!shape.fits_in(kLargestImage)) return {};
  return {make_case(shape)};
}

void oracle(const Inputs& inputs, int y, ExpectedRow& expected) {
  const auto* row = inputs.row<uint8_t>(0, y);
  for (int x = 0; x < inputs.shape(0).width; ++x) expected.value[x] = 255 - row[x];
}

Lab describe() {
  Lab lab;
  lab.title = "A negative";
  lab.cases = cases;
  lab.cases_of_size = cases_of_size;
  lab.limits = {{"width", kLargestImage.width}, {"height", kLargestImage.height}};
  lab.counted_case = [](Random&) { return make_case({512, 256}); };
  lab.benchmarks = [](Random&) { return std::vector{make_case({8192, 8192})}; };
  lab.oracle = oracle;
  lab.targets = {counter_target("l1-passes", 4, "passes through L1 per 32 pixels",
                                [](const Counters& c) { return c.l1_passes(); })};
  return lab;
}

}  // namespace
}  // namespace warplab

WARPLAB_LAB(warplab::describe);
