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

std::vector<Case> cases(Random& random) {
  std::vector<Case> all;
  for (const Shape shape : awkward_images()) {
    const Shape from{random.integer(2, 40), random.integer(2, 40)};
    all.push_back(make_case("random places in " + from.name(), from, shape, anywhere(from, 1.5)));
  }
  const Fill black_or_white = [](Position, Random& r) { return r.pick({0, 255}); };
  all.push_back(make_case("identity", {9, 7}, {9, 7}, rotation({9, 7}, 0)));
  all.push_back(make_case("rotation by 80°", {45, 38}, {45, 38}, rotation({45, 38}, 80)));
  all.push_back(make_case("lens distortion", {50, 23}, {50, 23}, lens({50, 23})));
  all.push_back(make_case("a 1×1 source", {1, 1}, {6, 5}, anywhere({1, 1}, 3)));
  all.push_back(make_case("far outside", {5, 4}, {13, 3}, anywhere({5, 4}, 32000)));
  all.push_back(make_case("a wide source", {4099, 2}, {18, 9}, anywhere({4099, 2}, 0)));
  all.push_back(make_case("extreme values", {8, 8}, {22, 11}, anywhere({8, 8}, 1), black_or_white));
  // Nearly flat, so the tolerance is tight and truncation shows.
  all.push_back(make_case("a dim source", {12, 9}, {26, 10}, anywhere({12, 9}, 0),
                          random_integers(100, 103)));
  return all;
}

std::vector<Case> cases_of_size(Shape shape, Random& random) {
  if (!shape.fits_in(kLargestImage)) return {};
  return {make_case("random places", shape, shape, anywhere(shape, 1.5)),
          make_case("a rotation", shape, shape, rotation(shape, random.real(0, 360)))};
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

void oracle(const Inputs& inputs, int y, ExpectedRow& expected) {
  const Shape source = inputs.shape(0);
  for (int x = 0; x < inputs.shape(3).width; ++x) {
    const double u = inputs.row<float>(1, y)[x];
    const double v = inputs.row<float>(2, y)[x];
    const double a = u - std::floor(u);
    const double b = v - std::floor(v);
    // The texture unit rounds a, b and their product to 256ths, and adding 0.5 in float moves a
    // coordinate by up to half its last place.
    const double weight_error = 1.0 / 512 + (std::max(std::abs(u), std::abs(v)) + 1) * 0x1p-24;
    for (int c = 0; c < 3; ++c) {
      const auto pixel = [&](int dx, int dy) -> double {
        const int column = std::clamp(static_cast<int>(u - a) + dx, 0, source.width - 1);
        const int row = std::clamp(static_cast<int>(v - b) + dy, 0, source.height - 1);
        return inputs.row<uint8_t>(0, row)[4 * column + c];
      };
      const double p00 = pixel(0, 0);
      const double along_x = pixel(1, 0) - p00;
      const double along_y = pixel(0, 1) - p00;
      const double cross = pixel(1, 1) - p00 - along_x - along_y;
      const double slope_x = std::max(std::abs(along_x), std::abs(along_x + cross));
      const double slope_y = std::max(std::abs(along_y), std::abs(along_y + cross));
      constexpr double kToByte = 0.51;  // half a level, and the unit's 16-bit result
      expected.value[3 * x + c] = p00 + a * along_x + b * along_y + a * b * cross;
      expected.tolerance[3 * x + c] =
          kToByte + weight_error * (slope_x + slope_y + std::abs(cross));
    }
  }
}

Lab describe() {
  Lab lab;
  lab.title = "The texture is slower";
  lab.cases = cases;
  lab.benchmarks = benchmarks;
  lab.cases_of_size = cases_of_size;
  lab.counted_case = counted_case;
  lab.targets = {
      {30, "passes through L1 per 32 pixels, of which a fetch takes 8",
       [](const Counters& c) { return c.l1_passes(); }},
      {1.5, "stores per pixel", [](const Counters& c) { return c.global_store_requests; }}};
  lab.photo_case = photo_case;
  lab.oracle = oracle;
  lab.goal.share_of_floor = 0.90;
  return lab;
}

}  // namespace
}  // namespace warplab

WARPLAB_LAB(warplab::describe);
