// C++ source as tokens. It is no preprocessor: it serves to compare and to edit files.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warplab {

// Views of `text`, without comments and spacing. Each mark of punctuation is a token.
std::vector<std::string_view> tokens_of(std::string_view text);

// A hash that is the same for two texts that differ only in names, comments, spacing and #include
// lines. "" if there is no code.
std::string fingerprint_of(std::string_view text);

}  // namespace warplab
