#include "report/html/mismatch_html.hpp"

#include <algorithm>
#include <cmath>

#include "report/html/png.hpp"

namespace warplab {
namespace {

constexpr int kLargestSide = 512;

struct Levels {
  double black = 0;
  double white = 0;

  explicit Levels(const std::vector<double>& values) {
    for (const double value : values) {
      if (!std::isfinite(value)) continue;
      black = std::min(black, value);
      white = std::max(white, value);
    }
  }
  int of(double value) const {
    return white > black && !std::isnan(value)
               ? static_cast<int>(std::clamp(255 * (value - black) / (white - black), 0.0, 255.0))
               : 0;
  }
};

Fields picture(const char* caption, int width, int height,
               const std::function<int(int, int)>& level) {
  Photo grey{{width, height}, 1};
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) grey.values.push_back(static_cast<uint8_t>(level(x, y)));
  }
  return {{"caption", caption}, {"png", encode_png_as_base64(grey)}};
}

}  // namespace

Fields mismatch_fields(const Mismatch& mismatch) {
  const Comparison& c = mismatch.comparison;
  const Shape shape = c.output.shape;
  const Position first = c.first_wrong();
  // The part of one slice that has the first wrong value.
  const int slice = first.row / shape.height * shape.height;
  const int left = first.x / kLargestSide * kLargestSide;
  const int top = std::max({slice, c.first_row, first.row - kLargestSide / 2});
  const int width = std::min(shape.width - left, kLargestSide);
  const int height =
      std::min({slice + shape.height, c.first_row + c.rows, top + kLargestSide}) - top;
  const auto index = [&](int x, int y) { return c.index({left + x, top + y, first.channel}); };

  FieldList pictures;
  if (const Picture& in = mismatch.input; !in.values.empty()) {
    const bool alike = in.shape.width == shape.width && in.shape.rows() == shape.rows();
    const Levels levels(in.values);
    pictures.emplace_back(picture(
        "input", alike ? width : std::min(in.shape.width, kLargestSide),
        alike ? height : std::min(in.shape.height, kLargestSide), [&](int x, int y) {
          return levels.of(in.values[static_cast<size_t>(y + (alike ? top : 0)) * in.shape.width +
                                     x + (alike ? left : 0)]);
        }));
  }
  const Levels levels(c.expected);
  pictures.emplace_back(picture("expected", width, height,
                                [&](int x, int y) { return levels.of(c.expected[index(x, y)]); }));
  pictures.emplace_back(picture("actual", width, height,
                                [&](int x, int y) { return levels.of(c.actual[index(x, y)]); }));
  pictures.emplace_back(picture(
      "difference: white is wrong, and grey was never written", width, height, [&](int x, int y) {
        return std::array{0, 255, 140}.at(static_cast<size_t>(c.marks[index(x, y)]));
      }));
  return {{"case", mismatch.case_name},
          {"x", std::to_string(left)},
          {"y", std::to_string(top - slice)},
          {"z", unless_empty(shape.depth > 1 ? std::to_string(slice / shape.height) : "")},
          {"pictures", pictures}};
}

}  // namespace warplab
