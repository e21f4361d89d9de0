#include "judge/compile/source.hpp"

#include "judge/compile/mistake.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr uintmax_t kLargestSource = 16 << 20;

std::string line_among(const std::vector<std::string>& lines, int number) {
  return number >= 1 && number <= static_cast<int>(lines.size()) ? lines[number - 1] : "";
}

}  // namespace

bool Source::host_only() const {
  const fs::path extension = path.extension();
  return extension == ".c" || extension == ".cpp" || extension == ".cc" || extension == ".cxx";
}

std::string Source::line(int number) const { return line_among(split(text, '\n'), number); }

std::vector<std::string> lines_of(const fs::path& file) {
  std::error_code error;
  if (fs::file_size(file, error) > kLargestSource || error) return {};
  try {
    return split(decode_text(read_file(file)), '\n');
  } catch (const Error&) {
    return {};
  }
}

std::string line_of(const fs::path& file, int number) {
  return std::string(trim(line_among(lines_of(file), number)));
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
