// Turns the bytes that people's programs save into UTF-8 text. ICU does the work.
#pragma once

#include <string>
#include <string_view>

namespace warplab {

// Nothing in a file says which 8-bit code page it is in, so that follows from the kind of file.
constexpr const char* kWindowsCodePage = "windows-1252";  // of Excel, Notepad and Visual Studio
constexpr const char* kZipCodePage = "ibm-437";           // of the names in an older zip file

// Reads any form of Unicode, or else that code page. The result has no byte order mark, and its
// lines end in "\n".
std::string decode_text(std::string_view bytes, const char* code_page = kWindowsCodePage);

// Replaces each byte that is not part of a UTF-8 character with U+FFFD.
std::string valid_utf8(std::string_view bytes);

}  // namespace warplab
