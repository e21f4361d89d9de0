// The lab's cases, its right answers and its targets.
#include <array>

#include "lab/arrays.hpp"
#include "problem.hpp"
#include "support/parallel.hpp"

namespace warplab {
namespace {

Case make_case(Shape shape, const std::string& picture, Fill fill) {
  return {
      shape.name() + ", " + picture,
      {input("in", Element::U8, shape, std::move(fill)), output_array(Element::U32, kBins, "bins")},
      {},
      shape.cells()};
}

Case uniform(Shape shape) { return make_case(shape, "uniform", random_integers(0, 255)); }

Case dark(Shape shape) {
  return make_case(shape, "90% black", [](Position, Random& random) {
    return random.integer(0, 9) > 0 ? 0 : random.integer(0, 255);
  });
}

std::vector<Case> cases(Random& /*random*/) {
  std::vector<Case> all{dark({4133, 3}), uniform({2048, 5}),
                        make_case({333, 211}, "all white", random_integers(255, 255))};
  for (const Shape shape : awkward_images()) all.push_back(uniform(shape));
  return all;
}

std::vector<Case> cases_of_size(Shape shape, Random& /*random*/) {
  if (!shape.fits_in(kLargestImage)) return {};
  return {uniform(shape)};
}

Oracle make_oracle(const Inputs& inputs) {
  const Shape shape = inputs.shape(0);
  std::vector<std::array<unsigned, kBins>> of_row(shape.height);
  const auto count_row = [&](size_t y) {
    const auto* pixels = inputs.row<uint8_t>(0, static_cast<int>(y));
    for (int x = 0; x < shape.width; ++x) ++of_row[y][pixels[x]];
  };
  parallel_for(shape.height, count_row, shape.cells() > 1 << 22 ? core_count() : 1);
  std::vector<double> bins(kBins);
  for (const auto& counts : of_row) {
    for (int bin = 0; bin < kBins; ++bin) bins[bin] += counts[bin];
  }
  return [bins](const Inputs& /*inputs*/, int /*row*/, ExpectedRow& expected) {
    expected.value = bins;
  };
}

Lab describe() {
  Lab lab;
  lab.title = "My histogram is slower on a dark picture";
  lab.cases = cases;
  lab.cases_of_size = cases_of_size;
  lab.limits = {{"width", kLargestImage.width}, {"height", kLargestImage.height}};
  lab.counted_case = [](Random&) { return dark({2048, 1024}); };
  lab.benchmarks = [](Random&) { return std::vector{uniform(kLargestImage), dark(kLargestImage)}; };
  lab.make_oracle = make_oracle;
  lab.is_reduction = true;
  lab.targets = {
      counter_target("global-atomics", 0.25, "atomic requests to global memory per 32 pixels",
                     [](const Counters& c) { return c.atomic_requests; }),
      counter_target("global-loads", 0.5, "global loads per 32 pixels",
                     [](const Counters& c) { return c.global_load_requests; })};
  lab.least_speedup = 50;
  lab.goal.share_of_floor = 0.93;
  lab.goal.on_every_benchmark = true;
  lab.forbids_libraries = true;
  return lab;
}

}  // namespace
}  // namespace warplab

WARPLAB_LAB(warplab::describe);
