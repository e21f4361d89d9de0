// Pieces for writing HTML and SVG.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warplab {

// Safe between tags and inside a quoted attribute. All of a user's text goes through this.
std::string escaped(std::string_view text);

// Nothing, for no text.
std::string paragraph_html(std::string_view text);

struct Bar {
  std::string label;  // both are markup
  std::string figure;
  double length = 0;
};
std::string bars_html(const std::vector<Bar>& bars);

std::string data_url(std::string_view type, std::string_view bytes);

// A whole page that may load nothing and run nothing. `body` is markup, and `title` text.
std::string page(std::string_view title, const std::string& body);

}  // namespace warplab
