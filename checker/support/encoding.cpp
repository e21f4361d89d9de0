#include "support/encoding.hpp"

#define LIBICONV_PLUG  // the C library's iconv, even where conda's header comes first
#include <iconv.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>

#include <algorithm>
#include "support/error.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// Anything that is not in the encoding becomes U+FFFD, `unit` bytes at a time.
std::string convert(std::string_view bytes, const char* from, const char* to, size_t unit) {
  iconv_t opened = iconv_open(to, from);
  if (reinterpret_cast<intptr_t>(opened) == -1) throw Error("this system cannot read {}", from);
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  std::string text;
  char* next = const_cast<char*>(bytes.data());
  std::array<char, 4096> chunk{};
  for (size_t left = bytes.size(); left > 0;) {
    char* end = chunk.data();
    size_t room = chunk.size();
    const bool stuck = iconv(opened, &next, &left, &end, &room) == size_t(-1) && errno != E2BIG;
    text.append(chunk.data(), end);
    if (!stuck) continue;
    text += std::string_view(to) == "UTF-8" ? "\xEF\xBF\xBD" : "\xFD\xFF";
    next += std::min(unit, left);
    left -= std::min(unit, left);
  }
  return text;
}

}  // namespace

std::string as_utf8(std::string_view bytes) {
  const auto beyond_ascii = [](unsigned char byte) { return byte >= 0x80; };
  if (std::none_of(bytes.begin(), bytes.end(), beyond_ascii)) return std::string(bytes);
  // By way of UTF-16, since from UTF-8 to UTF-8 lets through values that Unicode lacks.
  return convert(convert(bytes, "UTF-8", "UTF-16LE", 1), "UTF-16LE", "UTF-8", 2);
}

std::string utf8_or(const char* encoding, std::string_view bytes) {
  return as_utf8(bytes) == bytes ? std::string(bytes) : convert(bytes, encoding, "UTF-8", 1);
}

std::string decode_text(std::string_view bytes) {
  std::string text(bytes);
  const bool two_bytes = bytes.size() >= 2;
  if (starts_with(bytes, "\xFF\xFE") || (two_bytes && bytes[0] != 0 && bytes[1] == 0)) {
    text = convert(bytes, "UTF-16LE", "UTF-8", 2);
  } else if (starts_with(bytes, "\xFE\xFF") || (two_bytes && bytes[0] == 0 && bytes[1] != 0)) {
    text = convert(bytes, "UTF-16BE", "UTF-8", 2);
  }
  if (starts_with(text, "\xEF\xBB\xBF")) text.erase(0, 3);
  return replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
}

}  // namespace warplab
