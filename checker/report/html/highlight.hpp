// Syntax highlighting. Each function returns markup for a {{{triple brace}}} field: the text is
// escaped, and its tokens are in spans of the classes "hl-...", which page.css colours.
#pragma once

#include <string>
#include <vector>

namespace warplab {

// A whole CUDA file. It gives one string per line, and each closes the spans that it opens.
std::vector<std::string> highlighted_lines(const std::vector<std::string>& lines);

// One line or expression of CUDA.
std::string highlighted(const std::string& code);

// One line of PTX or SASS.
std::string highlighted_assembly(const std::string& instruction);

}  // namespace warplab
