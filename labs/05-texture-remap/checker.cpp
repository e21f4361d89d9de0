#include <algorithm>
#include <cmath>

#include "lab/lab.hpp"
#include "problem.hpp"

namespace warplab {
namespace {

struct Point {
  double x;
  double y;
};

Point centre_of(Shape shape) { return {(shape.width - 1) / 2.0, (shape.height - 1) / 2.0}; }

// A map goes from an output pixel to a place in the source.
auto rotation(Shape shape, double degrees) {
  const Point centre = centre_of(shape);
  const double cos = std::cos(degrees * M_PI / 180);
  const double sin = std::sin(degrees * M_PI / 180);
  return [=](Point p, Random&) {
    const Point d{p.x - centre.x, p.y - centre.y};
    return Point{centre.x + cos * d.x - sin * d.y, centre.y + sin * d.x + cos * d.y};
  };
}

auto lens(Shape shape) {
  const Point centre = centre_of(shape);
  const double corner = centre.x * centre.x + centre.y * centre.y + 1;
  return [=](Point p, Random&) {
    const Point d{p.x - centre.x, p.y - centre.y};
    const double scale = 1 - 0.05 * (d.x * d.x + d.y * d.y) / corner;
    return Point{centre.x + scale * d.x, centre.y + scale * d.y};
  };
}

auto anywhere(Shape source, double margin) {
  return [=](Point, Random& random) {
    return Point{random.real(-margin, source.width - 1 + margin),
                 random.real(-margin, source.height - 1 + margin)};
  };
}

template <class Map>
Case make_case(const std::string& what, Shape from, Shape to, const Map& map,
               Fill pixels = random_integers(0, 255)) {
  Buffer source = input("source", Element::U8, from, std::move(pixels), 4);
  source.row_alignment = 32;  // what a texture over pitched memory needs
  const auto coordinates = [&](const char* name, bool along_x) {
    Buffer buffer = input(name, Element::F32, to, [=](Position at, Random& random) {
      const Point place = map({static_cast<double>(at.x), static_cast<double>(at.row)}, random);
      return along_x ? place.x : place.y;
    });
    buffer.positional = true;
    return buffer;
  };
  return {to.name() + ", " + what,
          {source, coordinates("map_x", true), coordinates("map_y", false),
           output(Element::U8, to, 3)}};
}

std::vector<Case> cases(Random& /*random*/) {
  std::vector<Case> all;
  Random sizes(1);  // the sizes do not change with the seed
  for (const Shape shape : awkward_images()) {
    const Shape from{sizes.integer(2, 40), sizes.integer(2, 40)};
    all.push_back(make_case("random points in a " + from.name() + " source", from, shape,
                            anywhere(from, 1.5)));
  }
  const Fill black_or_white = [](Position, Random& r) { return r.pick({0, 255}); };
  all.push_back(make_case("identity", {9, 7}, {9, 7}, rotation({9, 7}, 0)));
  all.push_back(make_case("rotation by 80°", {45, 38}, {45, 38}, rotation({45, 38}, 80)));
  all.push_back(make_case("lens distortion", {50, 23}, {50, 23}, lens({50, 23})));
  all.push_back(make_case("a 1×1 source", {1, 1}, {6, 5}, anywhere({1, 1}, 3)));
  all.push_back(
      make_case("points far outside the source", {5, 4}, {13, 3}, anywhere({5, 4}, 32000)));
  const auto furthest = [](Point, Random& r) {
    return Point{r.pick({-32768, -32767.5, 1.25, 32767.5, 32768}),
                 r.pick({-32768, -32767.5, 1.25, 32767.5, 32768})};
  };
  all.push_back(make_case("the largest coordinates allowed", {5, 4}, {19, 7}, furthest));
  all.push_back(make_case("a wide source", {4099, 2}, {18, 9}, anywhere({4099, 2}, 0)));
  all.push_back(make_case("extreme values", {8, 8}, {22, 11}, anywhere({8, 8}, 1), black_or_white));
  // Nearly flat, so the tolerance is tight and truncation shows.
  all.push_back(make_case("a dim source", {12, 9}, {26, 10}, anywhere({12, 9}, 0),
                          random_integers(100, 103)));
  return all;
}

std::vector<Case> cases_of_size(Shape shape, Random& random) {
  if (!shape.fits_in(kLargestImage)) return {};
  return {make_case("random points", shape, shape, anywhere(shape, 1.5)),
          make_case("a rotation", shape, shape, rotation(shape, random.real(0, 360)))};
}

// The sizes are the output's width and height, and then the source's.
std::vector<Case> cases_with_sizes(const std::vector<int>& sizes, Random& /*random*/) {
  const Shape from{std::max(sizes[2], 2), std::max(sizes[3], 2)};
  const Shape to = sizes[0] * sizes[1] == 1 ? Shape{18, 9} : Shape{sizes[0], sizes[1]};
  Case spec =
      make_case("random points in a " + from.name() + " source", from, to, anywhere(from, 1.5));
  for (Buffer& buffer : spec.buffers) buffer.positional = false;
  return {spec};
}

Case counted_case(Random& /*random*/) {
  return make_case("rotation by 80°", {512, 256}, {512, 256}, rotation({512, 256}, 80));
}

Case photo_case(const Photo& photo, Random& /*random*/) {
  return make_case("rotation by 80°", photo.shape, photo.shape, rotation(photo.shape, 80),
                   photo.colours());
}

std::vector<Case> benchmarks(Random& /*random*/) {
  const Shape shape{4096, 4096};
  return {make_case("rotation by 80°", shape, shape, rotation(shape, 80)),
          make_case("lens distortion", shape, shape, lens(shape))};
}

// One channel of the four pixels around a place, as p00 + a * along_x + b * along_y + a * b *
// cross.
struct Patch {
  double p00;
  double along_x;
  double along_y;
  double cross;

  double slope_x() const { return std::max(std::abs(along_x), std::abs(along_x + cross)); }
  double slope_y() const { return std::max(std::abs(along_y), std::abs(along_y + cross)); }
};

Patch patch_at(const Inputs& inputs, double u, double v, int channel) {
  const Shape source = inputs.shape(0);
  const auto pixel = [&](int dx, int dy) -> double {
    const int column = std::clamp(static_cast<int>(std::floor(u)) + dx, 0, source.width - 1);
    const int row = std::clamp(static_cast<int>(std::floor(v)) + dy, 0, source.height - 1);
    return inputs.row<uint8_t>(0, row)[4 * column + channel];
  };
  const double p00 = pixel(0, 0);
  const double along_x = pixel(1, 0) - p00;
  const double along_y = pixel(0, 1) - p00;
  return {p00, along_x, along_y, pixel(1, 1) - p00 - along_x - along_y};
}

// How far a coordinate may move before its weights are worked out. Adding 0.5 rounds it, and
// dividing by the size, or multiplying by its reciprocal, rounds it up to three times more. The
// texture unit then keeps 21 bits of a normalized coordinate.
double drift_of(double coordinate, int size) {
  return 4 * (std::abs(coordinate) + 1) * 0x1p-24 + size * 0x1p-21;
}

void oracle(const Inputs& inputs, int y, ExpectedRow& expected) {
  constexpr double kWeightError = 1.0 / 512;  // the unit rounds a, b and their product to 256ths
  constexpr double kToByte = 0.51;            // half a level, and the unit's 16-bit result
  for (int x = 0; x < inputs.shape(3).width; ++x) {
    const double u = inputs.row<float>(1, y)[x];
    const double v = inputs.row<float>(2, y)[x];
    const double a = u - std::floor(u);
    const double b = v - std::floor(v);
    const double drift_u = drift_of(u, inputs.shape(0).width);
    const double drift_v = drift_of(v, inputs.shape(0).height);
    // The drift may carry a coordinate into the next patch, which may be steeper.
    const double next_u = a < 0.5 ? u - drift_u : u + drift_u;
    const double next_v = b < 0.5 ? v - drift_v : v + drift_v;
    const bool may_leave = std::floor(next_u) != u - a || std::floor(next_v) != v - b;
    for (int c = 0; c < 3; ++c) {
      const Patch patch = patch_at(inputs, u, v, c);
      const Patch next = may_leave ? patch_at(inputs, next_u, next_v, c) : patch;
      expected.value[3 * x + c] =
          patch.p00 + a * patch.along_x + b * patch.along_y + a * b * patch.cross;
      expected.tolerance[3 * x + c] =
          kToByte + (kWeightError + drift_u) * std::max(patch.slope_x(), next.slope_x()) +
          (kWeightError + drift_v) * std::max(patch.slope_y(), next.slope_y()) +
          kWeightError * std::max(std::abs(patch.cross), std::abs(next.cross));
    }
  }
}

// The part of the source that matters is where the maps point.
Cell input_cell_for(const Inputs& inputs, int buffer, Cell output) {
  if (buffer != 0) return output;
  const auto mapped = [&](int map) {
    return static_cast<int>(inputs.value(map, output[0], output[1]));
  };
  return {mapped(1), mapped(2), 0};
}

Lab describe() {
  Lab lab;
  lab.title = "The texture is slower";
  lab.cases = cases;
  lab.benchmarks = benchmarks;
  lab.cases_of_size = cases_of_size;
  lab.limits = {{"width", kLargestImage.width},
                {"height", kLargestImage.height},
                {"source width", kLargestImage.width},
                {"source height", kLargestImage.height}};
  lab.cases_with_sizes = cases_with_sizes;
  lab.counted_case = counted_case;
  lab.targets = {
      counter_target("l1-passes", 30,
                     "passes through L1 per 32 pixels, where a texture fetch counts as 8",
                     [](const Counters& c) { return c.l1_passes(); }),
      counter_target("stores", 1.5, "stores per pixel",
                     [](const Counters& c) { return c.global_store_requests; })};
  lab.photo_case = photo_case;
  lab.oracle = oracle;
  lab.input_cell_for = input_cell_for;
  lab.goal.share_of_floor = 0.90;
  return lab;
}

}  // namespace
}  // namespace warplab

WARPLAB_LAB(warplab::describe);
