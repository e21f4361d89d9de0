// The lab's cases, its right answers and its targets.
#include <numeric>

#include "lab/arrays.hpp"
#include "problem.hpp"

namespace warplab {
namespace {

constexpr int kLongest = 1 << 26;

// Small numbers make a wrong sum easy to read. Large ones wrap round, and do not fit in a float.
Case make_case(int n, Random& /*random*/) {
  const Fill any_word = [](Position, Random& random) {
    return static_cast<unsigned>(random.next());
  };
  return {"n = " + std::to_string(n),
          {input_array("in", Element::U32, n, n < 2000 ? random_integers(1, 9) : any_word),
           scratch(Element::U32, {scratch_length(n)}), output_array(Element::U32, n)}};
}

std::vector<Case> cases(Random& random) {
  std::vector<Case> all;
  for (const int n : awkward_lengths()) all.push_back(make_case(n, random));
  // Even with tiles of 16384, a warp must look back over more than 32 of them.
  all.push_back(make_case(600'011, random));
  return all;
}

Oracle make_oracle(const Inputs& all) {
  const Shape shape = all.shape(0);
  std::vector<unsigned> before_row{0};
  for (int row = 0; row + 1 < shape.height; ++row) {
    const auto* values = all.row<unsigned>(0, row);
    before_row.push_back(std::accumulate(values, values + shape.width, before_row.back()));
  }
  return [=](const Inputs& inputs, int row, ExpectedRow& expected) {
    const auto* values = inputs.row<unsigned>(0, row);
    unsigned sum = before_row[row];
    for (int i = 0; i < shape.width; ++i) expected.value[i] = sum += values[i];
  };
}

Lab describe() {
  Lab lab;
  lab.title = "The work-efficient scan is the slower one";
  lab.cases = cases;
  set_longest_array(lab, kLongest, make_case);
  // Just past 1024 tiles of 1024, so that a scan in levels needs three of them.
  lab.counted_case = [](Random& random) { return make_case((1 << 20) + kArrayRow, random); };
  lab.benchmarks = [](Random& random) { return std::vector{make_case(kLongest, random)}; };
  lab.make_oracle = make_oracle;
  lab.targets = {counter_target("barriers", 2, "barriers per 32 elements",
                                [](const Counters& c) { return c.barriers; }),
                 counter_target("global-bytes", 10, "bytes of global memory moved per element",
                                [](const Counters& c) {
                                  return (c.global_load_bytes + c.global_store_bytes) / 32;
                                })};
  lab.goal.share_of_floor = 0.82;
  lab.goal.share_of_libraries = 1;
  lab.forbids_libraries = true;
  return lab;
}

}  // namespace
}  // namespace warplab

WARPLAB_LAB(warplab::describe);
