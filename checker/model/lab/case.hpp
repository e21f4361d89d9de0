// A case, as a lab describes it: its buffers, how they are filled, and its settings.
#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <type_traits>
#include <vector>

#include "model/lab/random.hpp"

namespace warplab {

enum class Element : uint8_t { U8, I32, F32, F64 };
enum class Role : uint8_t { Input, Scratch, Output };

int size_of(Element element);

struct Shape {
  int width = 1;
  int height = 1;
  int depth = 1;

  int rows() const { return height * depth; }
  size_t cells() const { return static_cast<size_t>(width) * rows(); }
  bool fits_in(Shape largest) const {
    return width <= largest.width && height <= largest.height && depth <= largest.depth;
  }
  std::string name() const;
};

// `row` counts through every slice of a volume.
struct Position {
  int x;
  int row;
  int channel;
};

using Fill = std::function<double(Position, Random&)>;

Fill random_integers(int low, int high);
Fill random_reals(double low, double high);

struct Buffer {
  std::string name;
  Role role = Role::Input;
  Element element = Element::U8;
  Shape shape;
  Fill fill;
  int channels = 1;
  int row_alignment = 16;
  // Timed runs each see different rows of an input, unless its values depend on their position.
  bool positional = false;

  int row_values() const { return shape.width * channels; }
  int row_bytes() const { return row_values() * size_of(element); }
};

Buffer input(std::string name, Element element, Shape shape, Fill fill, int channels = 1);
Buffer scratch(Element element, Shape shape);
Buffer output(Element element, Shape shape, int channels = 1);

// Any plain struct, such as a mask, on its way to the lab's driver and its oracle.
class Settings {
 public:
  Settings() = default;
  template <class T, class = std::enable_if_t<std::is_trivially_copyable_v<T>>>
  Settings(const T& value) : bytes_(reinterpret_cast<const char*>(&value), sizeof value) {}

  template <class T>
  T as() const {
    T value{};
    bytes_.copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }
  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

struct Case {
  std::string name;
  std::vector<Buffer> buffers;  // in the order that the driver expects; the output is last
  Settings settings;

  const Buffer& output() const { return buffers.back(); }
};

constexpr Shape kLargestImage{16384, 16384};

// Sizes that break kernels: 1x1, single rows and columns, one less and one more than the usual
// tiles, several tiles each way, and the longest row and column.
std::vector<Shape> awkward_images();

}  // namespace warplab
