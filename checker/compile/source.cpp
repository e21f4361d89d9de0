#include "compile/source.hpp"

#include "compile/mistake.hpp"
#include "support/error.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr uintmax_t kLargestSource = 16 << 20;

void append_utf8(std::string& text, uint32_t point) {
  const int extra = (point >= 0x80 ? 1 : 0) + (point >= 0x800 ? 1 : 0) + (point >= 0x10000 ? 1 : 0);
  const uint32_t lead = extra == 0 ? 0 : 0xFF80U >> extra;
  text += static_cast<char>(lead | point >> (6 * extra));
  for (int i = extra - 1; i >= 0; --i)
    text += static_cast<char>(0x80U | (point >> (6 * i) & 0x3FU));
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](size_t at) -> uint32_t {
    const auto first = static_cast<uint8_t>(bytes[at]);
    const auto second = static_cast<uint8_t>(bytes[at + 1]);
    return big_endian ? first << 8U | second : second << 8U | first;
  };
  std::string text;
  for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
    uint32_t point = unit(at);
    if (point >= 0xD800 && point < 0xDC00 && at + 3 < bytes.size()) {
      at += 2;
      point = 0x10000 + ((point & 0x3FFU) << 10U) + (unit(at) & 0x3FFU);
    }
    append_utf8(text, point);
  }
  return text;
}

}  // namespace

std::string decode_text(const std::string& bytes) {
  std::string text = bytes;
  const bool two_bytes = bytes.size() >= 2;
  if (starts_with(bytes, "\xFF\xFE") || (two_bytes && bytes[0] != 0 && bytes[1] == 0)) {
    text = from_utf16(bytes, false);
  } else if (starts_with(bytes, "\xFE\xFF") || (two_bytes && bytes[0] == 0 && bytes[1] != 0)) {
    text = from_utf16(bytes, true);
  }
  if (starts_with(text, "\xEF\xBB\xBF")) text.erase(0, 3);
  return replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
}

bool Source::host_only() const {
  const fs::path extension = path.extension();
  return extension == ".c" || extension == ".cpp" || extension == ".cc" || extension == ".cxx";
}

std::string Source::line(int number) const {
  const std::vector<std::string> lines = split(text, '\n');
  return number >= 1 && number <= static_cast<int>(lines.size()) ? lines[number - 1] : "";
}

Source load_source(const fs::path& path) {
  if (!fs::exists(path)) throw Error("there is no file {}", path.string());
  if (!fs::is_regular_file(path)) throw Error("{} is not a file", path.string());
  if (fs::file_size(path) > kLargestSource) {
    throw Error("{} is too large to be source code (the limit is 16 MB)", path.string());
  }
  if (path.extension() != ".edit") return {fs::canonical(path), decode_text(read_file(path))};

  // Written out, so that a finding's line can be looked up.
  const std::string text = read_mistake(path).text;
  const fs::path edited = cache_folder() / "staged" / content_hash(text) / path.stem() += ".cu";
  write_file(edited, text);
  return {edited, text};
}

}  // namespace warplab
