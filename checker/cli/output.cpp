#include "cli/output.hpp"

#include <cstring>

#include "support/error.hpp"
#include "support/files.hpp"

namespace warplab {
namespace {

void put(const std::string& text, std::FILE* stream) {
  if (std::fwrite(text.data(), 1, text.size(), stream) != text.size() || std::fflush(stream) != 0) {
    throw Error("cannot write the output: {}", std::strerror(errno));
  }
}

}  // namespace

Output::Output(std::string json_path, std::FILE* stream)
    : json_path_(std::move(json_path)),
      stream_(json_path_ == "-" ? stderr : stream),
      style_(stream_) {
  const fs::path extension = fs::path(json_path_).extension();
  if (extension == ".cu" || extension == ".cuh" || extension == ".cpp" || extension == ".hpp") {
    throw Error("--json names the file to write, and {} looks like source code", json_path_);
  }
}

void Output::text(const std::string& text) const { put(text, stream_); }

void Output::json(const std::string& document) const {
  if (json_path_ == "-") {
    put(document, stdout);
  } else if (!json_path_.empty()) {
    write_file(json_path_, document);
  }
}

}  // namespace warplab
