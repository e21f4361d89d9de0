// Prints a command's text, and writes the files that --json and --html ask for.
#pragma once

#include <string>

#include <functional>
#include "report/text/style.hpp"

namespace warplab {

// Throws Error if a file that is to be written looks like the user's work.
void refuse_source_code(const char* flag, const std::string& path);

// Where a command's text and JSON go. With `--json -`, standard output has the JSON alone, and the
// text moves to standard error. From its creation on, text is fitted to the terminal's width.
class Output {
 public:
  explicit Output(std::string json_path, std::FILE* stream = stdout, std::string html_path = "");

  // For a command that prints a script, or stores text in files. It ignores the terminal's width.
  static Output with_fixed_width();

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
  bool wraps_lines_ = false;
};

}  // namespace warplab
