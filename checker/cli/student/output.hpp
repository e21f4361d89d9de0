// Prints a command's text, and writes the files that --json and --html ask for.
#pragma once

#include <string>

#include <functional>
#include "report/text/style.hpp"

namespace warplab {

// Throws Error if a file that is to be written looks like the user's work.
void refuse_source_code(const char* flag, const std::string& path);

// Where a command's text and JSON go. With `--json -`, standard output has the JSON alone, and the
// text moves to standard error.
class Output {
 public:
  explicit Output(std::string json_path, std::FILE* stream = stdout, std::string html_path = "");

  const Style& style() const { return style_; }
  void text(const std::string& text) const;
  void json(const std::string& document) const;

  // `page` is called only if one was asked for.
  void html(const std::function<std::string()>& page) const;

 private:
  std::string json_path_;
  std::string html_path_;
  std::FILE* stream_;
  Style style_;
};

}  // namespace warplab
