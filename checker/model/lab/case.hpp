// A case, as a lab describes it: its buffers, how they are filled, and its settings.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <type_traits>
#include <vector>

#include "model/lab/element.hpp"
#include "model/lab/random.hpp"

namespace warplab {

enum class Role : uint8_t { Input, Scratch, Output };

// A flat array is Shape{count}, and a single value is Shape{}.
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
  int row_alignment = 16;  // in bytes, or 0 for rows that follow one another with no padding
  // Timed runs each see different rows of an input, unless its values depend on their position.
  bool positional = false;
  // An input that is filled in before `prepare`, and is the same in every launch after it.
  bool known_to_prepare = false;
  // It is in ordinary host memory, so the student's code must do the copying.
  bool on_host = false;
  // Its rows have no padding, and together they are one array. See lab/arrays.hpp.
  bool is_array = false;

  int row_values() const { return shape.width * channels; }
  int row_bytes() const { return row_values() * size_of(element); }
};

Buffer input(std::string name, Element element, Shape shape, Fill fill, int channels = 1);
// A flat array of exactly those values, for data with a structure, such as a sparse matrix's
// indices.
Buffer input(std::string name, Element element, std::vector<double> values);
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
  // How large the job is, if its output's cells do not say, as in a sum. Targets count per 32
  // items.
  size_t items = 0;
  double operations = 0;  // for a floor of arithmetic. A multiply-add is two

  const Buffer& output() const { return buffers.back(); }
  bool prepare_sees_an_input() const {
    return std::any_of(buffers.begin(), buffers.end(),
                       [](const Buffer& buffer) { return buffer.known_to_prepare; });
  }
  size_t size() const { return items > 0 ? items : output().shape.cells(); }
};

constexpr Shape kLargestImage{16384, 16384};

// Sizes that break kernels: 1x1, single rows and columns, one less and one more than the usual
// tiles, several tiles each way, and the longest row and column.
std::vector<Shape> awkward_images();

}  // namespace warplab
