// The lab's cases, its right answers and its targets.
#include "lab/products.hpp"

namespace warplab {
namespace {

constexpr int kLargest = 4096;
constexpr int kFragment = 16;  // its side

Case make_case(ProductSizes size, const Fill& fill, double error_per_term = 0) {
  Case spec = product_case(size, Element::F16, fill, error_per_term);
  for (Buffer& buffer : spec.buffers) buffer.row_alignment = 32;
  return spec;
}

// Sums of such products are exact in floats, in any order, and too long for a half.
Case exact_case(ProductSizes size) {
  return make_case(
      size, [](Position, Random& random) { return random.integer(1, 40) * random.pick({-1, 1}); });
}

std::vector<Case> cases(Random& /*random*/) {
  // In the last two, only one size is not a whole number of tiles.
  const std::vector<ProductSizes> sizes{
      {16, 16, 16},    {16, 32, 48},   {48, 16, 32},  {32, 48, 80},  {144, 16, 64}, {16, 144, 112},
      {128, 128, 272}, {272, 144, 16}, {80, 272, 48}, {128, 48, 64}, {48, 128, 64}};
  std::vector<Case> all;
  all.reserve(sizes.size() + 1);
  for (const ProductSizes size : sizes) all.push_back(exact_case(size));
  // Tensor cores cut their sums off instead of rounding them, which loses more than floats do.
  all.push_back(make_case({32, 16, 32}, random_reals(-1000, 1000), 0x1p-22));
  return all;
}

std::vector<Case> cases_with_sizes(const std::vector<int>& sizes, Random& /*random*/) {
  const auto whole = [](int size) { return (size + kFragment - 1) / kFragment * kFragment; };
  return {exact_case({whole(sizes[0]), whole(sizes[1]), whole(sizes[2])})};
}

// The width is N, the height M and the depth K. Each is rounded up to whole fragments.
std::vector<Case> cases_of_size(Shape shape, Random& random) {
  if (!shape.fits_in({kLargest, kLargest, kLargest})) return {};
  return cases_with_sizes({shape.height, shape.width, shape.depth}, random);
}

// Targets count per 32 items, which makes that per product of two fragments.
Case counted_case(Random& /*random*/) {
  Case spec = exact_case({256, 256, 512});
  spec.items = 32 * static_cast<size_t>(spec.operations / 2 / (kFragment * kFragment * kFragment));
  return spec;
}

Lab describe() {
  Lab lab;
  lab.title = "Tensor cores made it slower";
  lab.cases = cases;
  lab.cases_of_size = cases_of_size;
  lab.cases_with_sizes = cases_with_sizes;
  lab.limits = {{"M", kLargest}, {"N", kLargest}, {"K", kLargest}};
  lab.counted_case = counted_case;
  lab.benchmarks = [](Random&) { return std::vector{exact_case({kLargest, kLargest, kLargest})}; };
  lab.make_oracle = product_oracle;
  lab.input_cell_for = product_input_cell;
  lab.targets = {
      counter_target("loaded-sectors", 10, "global sectors loaded per product of two fragments",
                     [](const Counters& c) { return c.global_load_sectors; }),
      counter_target("l1-passes", 10,
                     "passes through L1 and shared memory per product of two fragments",
                     [](const Counters& c) { return c.l1_passes(); })};
  lab.least_speedup = 3;
  lab.floor = Floor::TensorArithmetic;
  lab.goal.share_of_libraries = 0.55;
  lab.forbids_libraries = true;
  return lab;
}

}  // namespace
}  // namespace warplab

WARPLAB_LAB(warplab::describe);
