#include "cli/student/output.hpp"

#include <cstring>
#include <optional>

#include "support/error.hpp"
#include "support/files.hpp"

namespace warplab {
namespace {

void put(const std::string& text, std::FILE* stream) {
  const bool written =
      std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
  if (!written && errno != EPIPE) {  // a reader that has gone wants no more
    throw Error("cannot write the output: {}", std::strerror(errno));
  }
}

}  // namespace

void refuse_source_code(const char* flag, const std::string& path) {
  const fs::path extension = fs::path(path).extension();
  for (const char* source : {".cu", ".cuh", ".cpp", ".hpp", ".cc", ".c", ".h"}) {
    if (extension == source)
      throw Error(
          "{} names a file to write, but {} looks like source code, so it was not overwritten. "
          "Choose another name",
          flag, path);
  }
}

Output::Output(std::string json_path, std::FILE* stream, std::string html_path)
    : json_path_(std::move(json_path)),
      html_path_(std::move(html_path)),
      stream_(json_path_ == "-" ? stderr : stream),
      style_(stream_) {
  refuse_source_code("--json", json_path_);
  refuse_source_code("--html", html_path_);
  if (html_path_ == "-") throw Error("--html needs the name of a file");
  const std::optional<size_t> width = screen_width(stream_);
  set_text_width(width);
  wraps_lines_ = width.has_value();
}

Output Output::with_fixed_width() {
  Output output("");
  set_text_width(std::nullopt);
  output.wraps_lines_ = false;
  return output;
}

void Output::html(const std::function<std::string()>& page) const {
  if (html_path_.empty()) return;
  write_file(html_path_, page());
  text(fmt::format("Open {} in a browser to see the page.\n", printable(html_path_)));
}

void Output::text(const std::string& text) const {
  put(wraps_lines_ ? wrap_long_lines(text) : text, stream_);
}

void Output::json(const std::string& document) const {
  if (json_path_ == "-") {
    put(document, stdout);
  } else if (!json_path_.empty()) {
    write_file(json_path_, document);
  }
}

}  // namespace warplab
