#include <algorithm>

#include "course/pictures/photo_file.hpp"
#include "support/error.hpp"

namespace warplab {
namespace {

class Reader {
 public:
  explicit Reader(const std::string& bytes) : bytes_(bytes) {}

  long number() {
    while (std::isspace(peek()) != 0 || peek() == '#')
      at_ = peek() == '#' ? std::min(bytes_.find_first_of("\r\n", at_), bytes_.size()) : at_ + 1;
    if (std::isdigit(peek()) == 0) throw Error("it is damaged: a number is missing");
    long value = 0;
    for (; at_ < bytes_.size() && std::isdigit(peek()) != 0; ++at_)
      value = std::min(10 * value + peek() - '0', 1L << 30);
    return value;
  }

  long binary(int size) {
    long value = 0;
    for (int i = 0; i < size; ++i, ++at_) value = 256 * value + peek();
    return value;
  }

 private:
  int peek() const {
    if (at_ >= bytes_.size()) throw Error("it is cut short");
    return static_cast<unsigned char>(bytes_[at_]);
  }

  const std::string& bytes_;
  size_t at_ = 2;
};

}  // namespace

Photo decode_netpbm(const std::string& bytes) {
  Reader reader(bytes);
  const long width = reader.number();
  const long height = reader.number();
  check_photo_size(width, height);
  const long white = reader.number();
  if (white < 1 || white > 65535) throw Error("it is damaged: its largest value is {}", white);
  reader.binary(1);
  Photo photo{{static_cast<int>(width), static_cast<int>(height)},
              bytes[1] == '2' || bytes[1] == '5' ? 1 : 3};
  photo.values.resize(photo.shape.cells() * photo.channels);
  for (uint8_t& value : photo.values) {
    const long level = bytes[1] < '5' ? reader.number() : reader.binary(white > 255 ? 2 : 1);
    value = static_cast<uint8_t>((255 * std::min(level, white) + white / 2) / white);
  }
  return photo;
}

}  // namespace warplab
