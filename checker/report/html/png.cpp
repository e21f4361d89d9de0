#include "report/html/png.hpp"

#include <resolv.h>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

namespace warplab {

std::string encode_png(const Photo& photo) {
  std::string bytes;
  const auto append = [](void* user, void* data, int size) {
    static_cast<std::string*>(user)->append(static_cast<char*>(data), size);
  };
  if (stbi_write_png_to_func(append, &bytes, photo.shape.width, photo.shape.height, photo.channels,
                             photo.values.data(), 0) == 0)
    throw std::bad_alloc();
  return bytes;
}

std::string encode_png_as_base64(const Photo& photo) {
  const std::string bytes = encode_png(photo);
  std::string text(2 * bytes.size(), '\0');
  // This is the C library's base64 encoder.
  text.resize(b64_ntop(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
                       text.data(), text.size()));
  return text;
}

}  // namespace warplab
