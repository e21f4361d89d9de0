#include "judge/compile/tokens.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "support/text.hpp"

namespace warplab {
namespace {

bool is_in_word(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) != 0 || c == '_' || byte >= 0x80;
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }

size_t token_length(std::string_view text) {
  size_t end = 1;
  if (text[0] == '"' || text[0] == '\'') {
    while (end < text.size() && text[end] != text[0] && text[end] != '\n')
      end += text[end] == '\\' ? 2 : 1;
    return std::min(end + 1, text.size());
  }
  const bool number = is_digit(text[0]);
  while (is_in_word(text[0]) && end < text.size() &&
         (is_in_word(text[end]) || (number && (text[end] == '.' || text[end] == '\''))))
    ++end;
  return end;
}

// Those that a student cannot rename. A member is one if it is ours or CUDA's.
bool is_fixed_name(std::string_view word, bool is_member) {
  static const std::set<std::string_view> kMembers{
      "x", "y", "z", "w", "width", "height", "depth", "pitch", "at", "row", "contains", "data"};
  static const std::set<std::string_view> kWords{
      "abs",      "auto",      "blockDim",  "blockIdx", "bool",   "break",    "case",
      "char",     "const",     "constexpr", "continue", "do",     "double",   "else",
      "false",    "float",     "for",       "gridDim",  "if",     "int",      "long",
      "max",      "min",       "return",    "short",    "sizeof", "struct",   "switch",
      "template", "threadIdx", "true",      "unsigned", "void",   "volatile", "while"};
  return is_member ? kMembers.count(word) > 0
                   : kWords.count(word) > 0 || starts_with(word, "__") || starts_with(word, "cuda");
}

}  // namespace

std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  const auto skip_past = [&](std::string_view end) {
    const size_t at = text.find(end, 2);
    text.remove_prefix(at == std::string_view::npos ? text.size() : at + end.size());
  };
  while (!text.empty()) {
    if (starts_with(text, "//")) {
      skip_past("\n");
    } else if (starts_with(text, "/*")) {
      skip_past("*/");
    } else if (std::isspace(static_cast<unsigned char>(text[0])) != 0 || text[0] == '\\') {
      text.remove_prefix(1);
    } else {
      tokens.push_back(text.substr(0, token_length(text)));
      text.remove_prefix(tokens.back().size());
    }
  }
  return tokens;
}

std::string fingerprint_of(std::string_view text) {
  std::string code;
  for (const std::string& line : split(text, '\n')) {
    if (!starts_with(trim(line), "#include") && trim(line) != "#pragma once") code += line + "\n";
  }
  std::string shape;
  std::string_view before;
  for (const std::string_view token : tokens_of(code)) {
    const bool name =
        is_in_word(token[0]) && !is_digit(token[0]) && !is_fixed_name(token, before == ".");
    shape.append(name ? "@" : token).append(" ");
    before = token;
  }
  return shape.empty() ? "" : content_hash(shape);
}

}  // namespace warplab
