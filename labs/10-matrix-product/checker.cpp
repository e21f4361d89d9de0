// The lab's cases, its right answers and its targets.
#include "lab/products.hpp"

namespace warplab {
namespace {

constexpr int kLargest = 4096;

// Sums of such products are exact in any order, so one term that is dropped always shows.
Case exact_case(ProductSizes size) {
  return product_case(size, Element::F32, [](Position, Random& random) {
    return random.integer(1, 8) * random.pick({-1, 1});
  });
}

std::vector<Case> cases(Random& /*random*/) {
  const std::vector<ProductSizes> sizes{{1, 1, 1},    {2, 3, 5},    {1, 37, 2},     {37, 1, 3},
                                        {16, 16, 16}, {31, 33, 17}, {33, 31, 65},   {40, 50, 8},
                                        {129, 7, 33}, {7, 130, 31}, {128, 128, 32}, {259, 131, 9},
                                        {70, 261, 42}};
  std::vector<Case> all;
  all.reserve(sizes.size() + 3);
  for (const ProductSizes size : sizes) all.push_back(exact_case(size));
  // With no padding, a wide load past the end of the last row is out of bounds.
  for (Buffer& buffer : all.emplace_back(exact_case({5, 12, 8})).buffers) buffer.row_alignment = 0;
  all.push_back(product_case({9, 11, 6}, Element::F32, random_reals(-1, 1), 0x1p-24));
  all.push_back(product_case({13, 10, 70}, Element::F32, random_reals(-1e15, 1e15), 0x1p-24));
  return all;
}

std::vector<Case> cases_with_sizes(const std::vector<int>& sizes, Random& /*random*/) {
  return {exact_case({sizes[0], sizes[1], sizes[2]})};
}

// The width is N, the height M and the depth K.
std::vector<Case> cases_of_size(Shape shape, Random& /*random*/) {
  if (!shape.fits_in({kLargest, kLargest, kLargest})) return {};
  return {exact_case({shape.height, shape.width, shape.depth})};
}

Case counted_case(Random& /*random*/) {
  Case spec = exact_case({256, 512, 256});
  spec.items = static_cast<size_t>(spec.operations / 2);
  return spec;
}

Lab describe() {
  Lab lab;
  lab.title = "Tiling barely helped my matrix product";
  lab.cases = cases;
  lab.cases_of_size = cases_of_size;
  lab.cases_with_sizes = cases_with_sizes;
  lab.limits = {{"M", kLargest}, {"N", kLargest}, {"K", kLargest}};
  lab.counted_case = counted_case;
  lab.benchmarks = [](Random&) { return std::vector{exact_case({kLargest, kLargest, kLargest})}; };
  lab.make_oracle = product_oracle;
  lab.input_cell_for = product_input_cell;
  lab.targets = {
      counter_target("l1-passes", 0.45, "passes through L1 and shared memory per 32 multiply-adds",
                     [](const Counters& c) { return c.l1_passes(); }),
      counter_target("loaded-sectors", 0.2, "global sectors loaded per 32 multiply-adds",
                     [](const Counters& c) { return c.global_load_sectors; })};
  lab.least_speedup = 2;
  lab.floor = Floor::Arithmetic;
  lab.goal.share_of_libraries = 0.93;
  lab.forbids_libraries = true;
  return lab;
}

}  // namespace
}  // namespace warplab

WARPLAB_LAB(warplab::describe);
