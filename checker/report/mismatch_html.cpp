#include "report/mismatch_html.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/markup.hpp"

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

// A grey BMP, which every browser shows and which needs no compression.
std::string bitmap(int width, int height, const std::function<int(int, int)>& level) {
  constexpr int kHeaderSize = 54;
  const int pitch = (3 * width + 3) / 4 * 4;
  std::string bytes = "BM";
  for (const int field : {kHeaderSize + pitch * height, 0, kHeaderSize, 40, width, height,
                          (24 << 16) + 1, 0, pitch * height, 0, 0, 0, 0}) {
    for (unsigned shift = 0; shift < 32; shift += 8)
      bytes += static_cast<char>(static_cast<unsigned>(field) >> shift);
  }
  for (int y = height - 1; y >= 0; --y) {
    for (int x = 0; x < width; ++x) bytes.append(3, static_cast<char>(level(x, y)));
    bytes.append(pitch - 3 * width, '\0');
  }
  return bytes;
}

std::string picture(const char* caption, int width, int height,
                    const std::function<int(int, int)>& level) {
  return fmt::format(R"(<figure><img alt="{0}" src="{1}"><figcaption>{0}</figcaption></figure>)",
                     caption, data_url("image/bmp", bitmap(width, height, level)));
}

}  // namespace

std::string mismatch_html(const Mismatch& mismatch) {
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

  std::string pictures;
  if (const Picture& in = mismatch.input; !in.values.empty()) {
    const bool alike = in.shape.width == shape.width && in.shape.rows() == shape.rows();
    const Levels levels(in.values);
    pictures = picture(
        "input", alike ? width : std::min(in.shape.width, kLargestSide),
        alike ? height : std::min(in.shape.height, kLargestSide), [&](int x, int y) {
          return levels.of(in.values[static_cast<size_t>(y + (alike ? top : 0)) * in.shape.width +
                                     x + (alike ? left : 0)]);
        });
  }
  const Levels levels(c.expected);
  pictures += picture("expected", width, height,
                      [&](int x, int y) { return levels.of(c.expected[index(x, y)]); });
  pictures += picture("actual", width, height,
                      [&](int x, int y) { return levels.of(c.actual[index(x, y)]); });
  pictures +=
      picture("difference: white is wrong, grey never written", width, height, [&](int x, int y) {
        return std::array{0, 255, 140}.at(static_cast<size_t>(c.marks[index(x, y)]));
      });
  return fmt::format(
      R"(<h2>The wrong output</h2><p>It shows best in the case {}. These start at x = {}, y = {}{}.</p><div class="pictures">{}</div>)",
      escaped(mismatch.case_name), left, top - slice,
      shape.depth > 1 ? fmt::format(", z = {}", slice / shape.height) : "", pictures);
}

}  // namespace warplab
