#include "model/lab/case.hpp"

#include <fmt/format.h>
#include <memory>

namespace warplab {

std::string Shape::name() const {
  return depth == 1 ? fmt::format("{}×{}", width, height)
                    : fmt::format("{}×{}×{}", width, height, depth);
}

Fill random_integers(int low, int high) {
  return [=](Position, Random& random) { return random.integer(low, high); };
}

Fill random_reals(double low, double high) {
  return [=](Position, Random& random) { return random.real(low, high); };
}

Buffer input(std::string name, Element element, Shape shape, Fill fill, int channels) {
  return {std::move(name), Role::Input, element, shape, std::move(fill), channels};
}

Buffer input(std::string name, Element element, std::vector<double> values) {
  const Shape shape{static_cast<int>(values.size())};
  const auto shared = std::make_shared<const std::vector<double>>(std::move(values));
  Buffer buffer = input(std::move(name), element, shape,
                        [shared](Position at, Random&) { return (*shared)[at.x]; });
  buffer.positional = true;
  return buffer;
}

Buffer scratch(Element element, Shape shape) { return {"scratch", Role::Scratch, element, shape}; }

Buffer output(Element element, Shape shape, int channels) {
  return {"out", Role::Output, element, shape, nullptr, channels};
}

std::vector<Shape> awkward_images() {
  return {{1, 1},
          {2, 3},
          {5, 4},
          {37, 1},
          {1, 37},
          {15, 17},
          {16, 16},
          {17, 15},
          {31, 33},
          {33, 31},
          {64, 8},
          {127, 7},
          {129, 9},
          {255, 3},
          {257, 5},
          {3, 263},
          {70, 45},
          {1043, 3},
          {262, 131},
          {5, 601},
          {kLargestImage.width, 1},
          {1, kLargestImage.height}};
}

}  // namespace warplab
