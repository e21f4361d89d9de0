#include <cmath>

#include "lab/lab.hpp"
#include "problem.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr double kThreshold = 0.05;
constexpr int kParts = 64;
constexpr int kMostPeaks = 2048;
constexpr int kMostLimbs = 32768;

// Half the peaks are weak.
double any_score(Random& random) {
  return random.integer(0, 1) == 0 ? random.real(0, kThreshold) : random.real(kThreshold, 1);
}

double edgy_score(Random& random) {
  const auto in_float = static_cast<float>(kThreshold);
  return random.pick({kThreshold, std::nextafter(kThreshold, 0.0), in_float,
                      std::nextafter(in_float, 0.0F), 0, -0.5, 1, 1e15});
}

Case make_case(int limbs, int peaks, Element real, double (*score)(Random&) = any_score) {
  const Shape shape{peaks, peaks, limbs};
  const Fill peak = [=](Position at, Random& random) {
    return at.channel == 2 ? score(random) : random.real(0, 1000);
  };
  Buffer pairs = input("limbs", Element::I32, {limbs}, random_integers(0, kParts - 1), 2);
  pairs.positional = true;
  const bool in_double = real == Element::F64;
  return {counted(limbs, "limb") + ", " + counted(peaks, "peak") +
              (in_double ? ", double" : ", float") +
              (score == edgy_score ? ", scores at the threshold" : ""),
          {input("peaks", real, {peaks, kParts}, peak, 3), pairs, output(real, shape)},
          in_double};
}

std::vector<Case> cases(Random& /*random*/) {
  const std::pair<int, int> sizes[] = {{1, 1},  {1, 3},  {37, 1},  {3, 2},   {2, 7},
                                       {33, 5}, {3, 16}, {2, 31},  {2, 33},  {263, 3},
                                       {1, 65}, {5, 42}, {1, 131}, {1, 261}, {1030, 1}};
  std::vector<Case> all;
  for (const Element real : {Element::F32, Element::F64}) {
    for (const auto& [limbs, peaks] : sizes) all.push_back(make_case(limbs, peaks, real));
    all.push_back(make_case(4, 18, real, edgy_score));
  }
  return all;
}

std::vector<Case> cases_of_size(Shape shape, Random& /*random*/) {
  if (!shape.fits_in({kMostPeaks, kMostPeaks, kMostLimbs}) || shape.width != shape.height)
    return {};
  return {make_case(shape.depth, shape.width, Element::F32),
          make_case(shape.depth, shape.width, Element::F64)};
}

Case counted_case(Random& /*random*/) { return make_case(32, 128, Element::F32); }

std::vector<Case> benchmarks(Random& /*random*/) {
  return {make_case(2048, 128, Element::F32), make_case(2048, 128, Element::F64)};
}

template <class Real>
void score_row(const Inputs& inputs, int row, ExpectedRow& expected) {
  const int peaks = inputs.shape(0).width;
  const Limb limb = inputs.row<Limb>(1, 0)[row / peaks];
  const Real score_a = inputs.row<Peak<Real>>(0, limb.part_a)[row % peaks].score;
  for (int b = 0; b < peaks; ++b) {
    const Real score_b = inputs.row<Peak<Real>>(0, limb.part_b)[b].score;
    expected.value[b] = score_a >= kThreshold && score_b >= kThreshold ? score_a * score_b : -1;
  }
}

void oracle(const Inputs& inputs, int row, ExpectedRow& expected) {
  const bool in_double = inputs.spec.settings.as<bool>();
  (in_double ? score_row<double> : score_row<float>)(inputs, row, expected);
}

// An output is at (b, a, limb). This gives its limb, and its peak a of that limb's first part.
Cell input_cell_for(const Inputs& inputs, int buffer, Cell output) {
  if (buffer == 1) return {output[2], 0, 0};
  return {output[1], inputs.row<Limb>(1, 0)[output[2]].part_a, 0};
}

Lab describe() {
  Lab lab;
  lab.title = "Writing inside an if";
  lab.cases = cases;
  lab.benchmarks = benchmarks;
  lab.cases_of_size = cases_of_size;
  lab.limits = {{"peaks", kMostPeaks}, {"limbs", kMostLimbs}};
  lab.cases_with_sizes = [](const std::vector<int>& sizes, Random& random) {
    return cases_of_size({sizes[0], sizes[0], sizes[1]}, random);
  };
  lab.counted_case = counted_case;
  lab.targets = {counter_target("stored-sectors", 9, "sectors stored per 32 floats",
                                [](const Counters& c) { return c.global_store_sectors; }),
                 counter_target("l1-passes", 20, "passes through L1 per 32 outputs",
                                [](const Counters& c) { return c.l1_passes(); }),
                 counter_target("instructions", 30, "instructions per output",
                                [](const Counters& c) { return c.instructions; })};
  lab.oracle = oracle;
  lab.input_cell_for = input_cell_for;
  lab.floor = Floor::Memset;
  lab.goal.share_of_floor = 0.90;
  return lab;
}

}  // namespace
}  // namespace warplab

WARPLAB_LAB(warplab::describe);
