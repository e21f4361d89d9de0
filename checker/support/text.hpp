// Small functions on strings.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warplab {

inline bool starts_with(std::string_view text, std::string_view prefix) {
  return text.substr(0, prefix.size()) == prefix;
}

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline bool ends_with(std::string_view text, std::string_view suffix) {
  return text.size() >= suffix.size() && text.substr(text.size() - suffix.size()) == suffix;
}

// Of ASCII letters only.
std::string lower_case(std::string text);

std::string_view trim(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

// Changes each "\r\n" and each "\r" to "\n".
std::string with_unix_line_ends(std::string_view text);

// "1 case", "2 cases".
std::string counted(size_t count, std::string_view noun);

// 32 hex digits that identify the content. For caches; not proof against a forger.
std::string content_hash(std::string_view content);

// The variable's value, or "" if it is not set.
std::string environment(const char* name);

}  // namespace warplab
