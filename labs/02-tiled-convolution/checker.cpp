#include "lab/filters.hpp"
#include "lab/lab.hpp"
#include "problem.hpp"

namespace warplab {
namespace {

// With random weights and pixels, this shift leaves about nine results in ten below 255.
int usual_shift(int radius) { return radius <= 2 ? 8 : 9; }

Case make_case(Shape shape, int radius, int shift, const Fill& weights, Fill pixels,
               Random& random) {
  Mask mask{radius, shift, {}};
  for (int j = 0; j <= 2 * radius; ++j) {
    for (int i = 0; i <= 2 * radius; ++i) {
      mask.weight[j][i] = static_cast<int8_t>(weights({}, random));
    }
  }
  return {shape.name() + ", radius " + std::to_string(radius) + ", shift " + std::to_string(shift),
          {input("in", Element::U8, shape, std::move(pixels)), output(Element::U8, shape)},
          mask};
}

Case random_case(Shape shape, int radius, Random& random) {
  return make_case(shape, radius, usual_shift(radius), random_integers(-128, 127),
                   random_integers(0, 255), random);
}

std::vector<Case> cases(Random& random) {
  std::vector<Case> all;
  int turn = 0;
  for (const Shape shape : awkward_images()) {
    all.push_back(random_case(shape, 1 + turn++ % kMaxRadius, random));
  }
  const Fill ends = [](Position, Random& r) { return r.pick({-128, 127}); };
  const Fill black_or_white = [](Position, Random& r) { return r.pick({0, 255}); };
  for (int radius = 1; radius <= kMaxRadius; ++radius) {
    all.push_back(random_case({3, 2}, radius, random));
    all.push_back(random_case({141, 69}, radius, random));
    // With no shift, an error of 1 in the sum shows.
    all.push_back(
        make_case({19, 18}, radius, 0, random_integers(-3, 3), random_integers(0, 15), random));
    all.push_back(make_case({21, 12}, radius, 7 + radius, ends, black_or_white, random));
    // The extreme weights in turn, on pixels so dark that the sums do not saturate.
    int tap = radius;
    const Fill alternating = [&](Position, Random&) { return tap++ % 2 == 0 ? -128 : 127; };
    all.push_back(make_case({13, 11}, radius, 3, alternating, random_integers(0, 1), random));
  }
  all.push_back(make_case({12, 11}, kMaxRadius, 14, random_integers(127, 127),
                          random_integers(254, 255), random));
  all.push_back(make_case({12, 11}, kMaxRadius, 15, random_integers(-128, -128),
                          random_integers(255, 255), random));
  all.push_back(
      make_case({45, 37}, 1, 6, random_integers(-128, 127), random_integers(0, 255), random));
  // Even a tile that is 256 pixels wide can be clear of every edge here, and take a faster path.
  all.push_back(random_case({531, 37}, 2, random));
  return all;
}

std::vector<Case> cases_of_size(Shape shape, Random& random) {
  if (!shape.fits_in(kLargestImage)) return {};
  std::vector<Case> all;
  for (int radius = 1; radius <= kMaxRadius; ++radius)
    all.push_back(random_case(shape, radius, random));
  return all;
}

Case counted_case(Random& random) { return random_case({1024, 256}, 3, random); }

// A 7x7 blur, whose weights sum to 2 to the power of the shift.
Case photo_case(const Photo& photo, Random& random) {
  constexpr int kLine[] = {1, 2, 3, 4, 3, 2, 1};
  int tap = 0;
  const Fill weights = [&](Position, Random&) {
    const int n = tap++;
    return kLine[n / 7] * kLine[n % 7];
  };
  return make_case(photo.shape, 3, 8, weights, photo.greys(), random);
}

std::vector<Case> benchmarks(Random& random) {
  std::vector<Case> all;
  for (const int radius : {3, 1, 2, 4}) all.push_back(random_case({8192, 8192}, radius, random));
  return all;
}

void oracle(const Inputs& inputs, int y, ExpectedRow& expected) {
  const auto mask = inputs.spec.settings.as<Mask>();
  const Shape shape = inputs.shape(0);
  const int r = mask.radius;
  std::vector<int> sum(shape.width);
  for (int j = 0; j <= 2 * r; ++j) {
    if (y + j - r < 0 || y + j - r >= shape.height) continue;
    for (int i = 0; i <= 2 * r; ++i) {
      add_shifted<int>(sum, inputs.row<uint8_t>(0, y + j - r), i - r, mask.weight[j][i]);
    }
  }
  for (int x = 0; x < shape.width; ++x) {
    expected.value[x] = std::min(std::abs(sum[x]) >> mask.shift, 255);
  }
}

std::vector<ShownSetting> shown_settings(const Settings& settings) {
  const auto mask = settings.as<Mask>();
  return {{"mask.radius", {static_cast<double>(mask.radius)}},
          {"mask.shift", {static_cast<double>(mask.shift)}},
          shown_mask(mask.weight, 2 * mask.radius + 1)};
}

Lab describe() {
  Lab lab;
  lab.title = "Tiling made it slower";
  lab.cases = cases;
  lab.benchmarks = benchmarks;
  lab.cases_of_size = cases_of_size;
  lab.limits = {{"width", kLargestImage.width}, {"height", kLargestImage.height}};
  lab.counted_case = counted_case;
  lab.targets = {
      counter_target("l1-passes", 30, "passes through L1 and shared memory per 32 pixels",
                     [](const Counters& c) { return c.l1_passes(); }),
      counter_target("instructions", 88, "instructions per pixel",
                     [](const Counters& c) { return c.instructions; })};
  lab.photo_case = photo_case;
  lab.oracle = oracle;
  lab.shown_settings = shown_settings;
  lab.goal.times_starter = 7.5;
  return lab;
}

}  // namespace
}  // namespace warplab

WARPLAB_LAB(warplab::describe);
