#pragma once

#include <string>

#include "report/style.hpp"

namespace warplab {

// Where a command's text and JSON go. With `--json -`, standard output has the JSON alone, and the
// text moves to standard error.
class Output {
 public:
  explicit Output(std::string json_path, std::FILE* stream = stdout);

  const Style& style() const { return style_; }
  void text(const std::string& text) const;
  void json(const std::string& document) const;

 private:
  std::string json_path_;
  std::FILE* stream_;
  Style style_;
};

}  // namespace warplab
