#include "lab/filters.hpp"
#include "lab/lab.hpp"
#include "problem.hpp"

namespace warplab {
namespace {

constexpr Mask kSobel{{{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}}};

Mask mask_of(const Fill& weights, Random& random) {
  Mask mask{};
  for (auto& row : mask.weight) {
    for (int8_t& weight : row) weight = static_cast<int8_t>(weights({}, random));
  }
  return mask;
}

Case make_case(const std::string& what, Shape shape, const Mask& mask, Fill pixels) {
  return {shape.name() + ", " + what,
          {input("in", Element::U8, shape, std::move(pixels)), output(Element::U8, shape)},
          mask};
}

std::vector<Case> cases(Random& random) {
  // Dark pixels and small weights, since a sum that saturates hides a mistake.
  const Fill small = [](Position, Random& r) { return r.pick({-4, -3, -2, -1, 1, 2, 3, 4}); };
  const Fill ends = [](Position, Random& r) { return r.pick({-128, 127}); };
  const Fill black_or_white = [](Position, Random& r) { return r.pick({0, 255}); };
  std::vector<Case> all;
  for (const Shape shape : awkward_images()) {
    all.push_back(
        make_case("small weights", shape, mask_of(small, random), random_integers(1, 40)));
  }
  all.push_back(make_case("Sobel", {6, 5}, kSobel, random_integers(0, 255)));
  all.push_back(make_case("Sobel", {83, 39}, kSobel, random_integers(0, 255)));
  all.push_back(make_case("large weights", {35, 19}, mask_of(random_integers(-128, 127), random),
                          random_integers(0, 2)));
  all.push_back(make_case("extreme values", {21, 18}, mask_of(ends, random), black_or_white));
  // Sums just past 16 bits, which come out small if they are kept in a short.
  all.push_back(make_case("extreme values", {19, 6}, {{{0, -128, 0}, {0, -128, -1}, {0, 0, 0}}},
                          random_integers(254, 255)));
  // The extreme weights in every place, and the extreme pixels, with sums that do not saturate.
  const Mask squares{{{-128, 127, -128}, {127, -128, 127}, {-128, 127, -128}}};
  const Mask other_squares{{{127, -128, 127}, {-128, 127, -128}, {127, -128, 127}}};
  for (const Mask& mask : {squares, other_squares})
    all.push_back(make_case("extreme weights", {23, 13}, mask, random_integers(0, 1)));
  all.push_back(make_case("extreme weights, bright pixels", {23, 13},
                          {{{-128, 0, 127}, {1, 0, 0}, {127, 1, -128}}},
                          random_integers(254, 255)));
  const Fill edges = [](Position, Random& r) { return r.pick({0, 1, 127, 128, 254, 255}); };
  all.push_back(make_case("extreme pixels", {23, 13}, {{{0, 0, 0}, {0, 1, 0}, {0, 0, -1}}}, edges));
  return all;
}

std::vector<Case> cases_of_size(Shape shape, Random& random) {
  if (!shape.fits_in(kLargestImage)) return {};
  return {make_case("small weights", shape, mask_of(random_integers(-4, 4), random),
                    random_integers(1, 40))};
}

Case counted_case(Random& /*random*/) {
  return make_case("Sobel", {1024, 256}, kSobel, random_integers(0, 255));
}

Case photo_case(const Photo& photo, Random& /*random*/) {
  return make_case("Sobel", photo.shape, kSobel, photo.greys());
}

std::vector<Case> benchmarks(Random& /*random*/) {
  return {make_case("Sobel", {8192, 8192}, kSobel, random_integers(0, 255))};
}

void oracle(const Inputs& inputs, int y, ExpectedRow& expected) {
  const auto mask = inputs.spec.settings.as<Mask>();
  const Shape shape = inputs.shape(0);
  std::vector<int> sum(shape.width);
  for (int j = 0; j < 3; ++j) {
    if (y + j - 1 < 0 || y + j - 1 >= shape.height) continue;
    for (int i = 0; i < 3; ++i) {
      add_shifted<int>(sum, inputs.row<uint8_t>(0, y + j - 1), i - 1, mask.weight[j][i]);
    }
  }
  for (int x = 0; x < shape.width; ++x) expected.value[x] = std::min(std::abs(sum[x]), 255);
}

Lab describe() {
  Lab lab;
  lab.title = "A naive Sobel filter";
  lab.cases = cases;
  lab.benchmarks = benchmarks;
  lab.cases_of_size = cases_of_size;
  lab.limits = {{"width", kLargestImage.width}, {"height", kLargestImage.height}};
  lab.counted_case = counted_case;
  lab.targets = {counter_target("l1-passes", 9, "passes through L1 per 32 pixels",
                                [](const Counters& c) { return c.l1_passes(); }),
                 counter_target("instructions", 38, "instructions per pixel",
                                [](const Counters& c) { return c.instructions; })};
  lab.photo_case = photo_case;
  lab.oracle = oracle;
  lab.shown_settings = [](const Settings& settings) {
    return std::vector{shown_mask(settings.as<Mask>().weight, 3)};
  };
  lab.goal.share_of_floor = 0.92;
  return lab;
}

}  // namespace
}  // namespace warplab

WARPLAB_LAB(warplab::describe);
