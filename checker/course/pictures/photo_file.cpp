#include "course/pictures/photo_file.hpp"

#include <algorithm>
#include <array>
#include <memory>

#include "report/html/png.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION  // for its checksum function, which it does not export
#define STB_IMAGE_WRITE_STATIC
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_BMP
#define STBI_FAILURE_USERMSG
#include <stb_image.h>
#include <stb_image_write.h>

namespace warplab {
namespace {

constexpr uintmax_t kLargestFile = 256 << 20;

size_t big_endian(const std::string& bytes, size_t at) {
  size_t value = 0;
  for (size_t i = at; i < at + 4; ++i) value = value << 8U | static_cast<uint8_t>(bytes[i]);
  return value;
}

// stb_image ignores the checksums, and would show damage as noise.
void check_png_chunks(std::string bytes) {
  for (size_t at = 8;;) {
    if (at + 12 > bytes.size() || big_endian(bytes, at) > bytes.size() - at - 12)
      throw Error("it is cut short");
    const size_t length = big_endian(bytes, at);
    const std::string type = bytes.substr(at + 4, 4);
    const bool critical = std::isupper(static_cast<unsigned char>(type[0])) != 0;
    if (critical &&
        stbiw__crc32(reinterpret_cast<unsigned char*>(&bytes[at + 4]),
                     static_cast<int>(length) + 4) != big_endian(bytes, at + 8 + length)) {
      throw Error("it is damaged: a checksum is wrong");
    }
    if (type == "IHDR" && length >= 8)
      check_photo_size(static_cast<long>(big_endian(bytes, at + 8)),
                       static_cast<long>(big_endian(bytes, at + 12)));
    if (type == "IEND") return;
    at += length + 12;
  }
}

// stb_image makes up zeros past the end of a file, so we note whether it asked for any.
struct Stream {
  std::string_view rest;
  bool ran_out = false;
};

constexpr stbi_io_callbacks kCallbacks{
    [](void* user, char* data, int size) {
      Stream& stream = *static_cast<Stream*>(user);
      stream.ran_out |= stream.rest.empty();
      const size_t count = stream.rest.copy(data, size);
      stream.rest.remove_prefix(count);
      return static_cast<int>(count);
    },
    [](void* user, int size) {
      std::string_view& rest = static_cast<Stream*>(user)->rest;
      rest.remove_prefix(std::min<size_t>(size, rest.size()));
    },
    [](void* user) { return static_cast<Stream*>(user)->rest.empty() ? 1 : 0; }};

Photo decode_with_stb(const std::string& bytes) {
  if (starts_with(bytes, "\x89PNG")) check_png_chunks(bytes);
  Photo photo;
  Shape& shape = photo.shape;
  int channels = 0;
  if (stbi_info_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()),
                            static_cast<int>(bytes.size()), &shape.width, &shape.height,
                            &channels) != 0) {
    check_photo_size(shape.width, std::abs(long{shape.height}));
  }
  Stream stream{bytes};
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_callbacks(&kCallbacks, &stream, &shape.width, &shape.height, &channels, 4),
      stbi_image_free);
  if (stream.ran_out) throw Error("it is cut short");
  if (!pixels)
    throw Error("it is damaged, or of a rare kind ({})",
                stbi_failure_reason() != nullptr ? stbi_failure_reason() : "no reason");
  check_photo_size(shape.width, shape.height);
  photo.values.resize(3 * shape.cells());
  for (size_t i = 0; i < photo.values.size(); ++i) {
    const stbi_uc* pixel = pixels.get() + i / 3 * 4;
    photo.values[i] =
        static_cast<uint8_t>((pixel[i % 3] * pixel[3] + 255 * (255 - pixel[3]) + 127) / 255);
  }
  return photo;
}

Photo decode(const std::string& bytes) {
  const auto begins = [&](std::initializer_list<std::string_view> signs) {
    return std::any_of(signs.begin(), signs.end(),
                       [&](std::string_view sign) { return starts_with(bytes, sign); });
  };
  if (bytes.empty()) throw Error("it is empty");
  if (begins({"P2", "P3", "P5", "P6"})) return decode_netpbm(bytes);
  if (begins({"\x89PNG\r\n\x1A\n", "\xFF\xD8", "BM"})) return decode_with_stb(bytes);
  throw Error("it does not begin as a PNG, JPEG, BMP or PGM file does. Convert it to one of those");
}

}  // namespace

void check_photo_size(long width, long height) {
  if (width < 1 || height < 1) throw Error("it is damaged: its size is {}×{}", width, height);
  if (std::max(width, height) > kLongestPhotoSide ||
      static_cast<size_t>(width * height) > kMostPhotoPixels) {
    throw Error(
        "it is too large, at {}×{}. The limits are {} pixels per side and {} million pixels", width,
        height, kLongestPhotoSide, kMostPhotoPixels / 1'000'000);
  }
}

Photo read_photo(const fs::path& path) {
  if (!fs::is_regular_file(path)) throw Error("there is no file {}", path.string());
  try {
    if (fs::file_size(path) > kLargestFile) throw Error("it is too large. The limit is 256 MB");
    return decode(read_file(path));
  } catch (const Error& error) {
    throw Error("cannot read the picture {}: {}", path.string(), error.what());
  }
}

void write_png(const fs::path& path, const Photo& photo) { write_file(path, encode_png(photo)); }

}  // namespace warplab
