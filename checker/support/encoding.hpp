// From bytes, as people's programs save them, to UTF-8.
#pragma once

#include <string>
#include <string_view>

namespace warplab {

// Each byte that is not part of a UTF-8 character becomes U+FFFD.
std::string as_utf8(std::string_view bytes);

// As they are if they are UTF-8, and otherwise converted from that encoding of iconv's.
std::string utf8_or(const char* encoding, std::string_view bytes);

// With "\n" endings and no byte order mark, from UTF-8 or UTF-16 with any endings. Other bytes are
// left as they are.
std::string decode_text(std::string_view bytes);

}  // namespace warplab
