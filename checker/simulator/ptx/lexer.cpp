#include "simulator/ptx/lexer.hpp"

#include <algorithm>
#include <cctype>

#include "simulator/ptx/syntax.hpp"

namespace warplab::ptx {
namespace {

bool in_word(unsigned char c) {
  return std::isalnum(c) != 0 || c == '_' || c == '$' || c == '%' || c == '.';
}

bool is_octal(char c) { return c >= '0' && c <= '7'; }

}  // namespace

std::string_view Lexer::take() {
  if (token_.empty()) fail("the text ends too soon");
  const std::string_view token = token_;
  advance();
  return token;
}

bool Lexer::accept(std::string_view token) {
  if (token_ != token) return false;
  advance();
  return true;
}

void Lexer::expect(std::string_view token) {
  if (!accept(token)) fail("expected " + std::string(token));
}

std::string Lexer::take_string() {
  if (token_.size() < 2 || token_.front() != '"') fail("expected a string");
  const std::string_view quoted = take();
  std::string text;
  for (size_t i = 1; i + 1 < quoted.size(); ++i) {
    if (quoted[i] != '\\') {
      text += quoted[i];
    } else if (i + 3 < quoted.size() && is_octal(quoted[i + 1]) && is_octal(quoted[i + 2]) &&
               is_octal(quoted[i + 3])) {
      text += static_cast<char>(std::stoi(std::string(quoted.substr(i + 1, 3)), nullptr, 8));
      i += 3;
    } else {
      text += quoted[++i];
    }
  }
  return text;
}

void Lexer::fail(const std::string& problem) const {
  const auto line = std::count(text_.begin(), text_.begin() + at_, '\n') + 1;
  throw SyntaxError("line " + std::to_string(line) + " of the PTX, at \"" +
                    std::string(token_.substr(0, 40)) + "\": " + problem);
}

void Lexer::skip_blanks() {
  const auto skip_past = [&](std::string_view end) {
    const size_t found = text_.find(end, at_ + 2);
    at_ = found == std::string_view::npos ? text_.size() : found + end.size();
  };
  while (at_ < text_.size()) {
    if (std::isspace(static_cast<unsigned char>(text_[at_])) != 0) {
      ++at_;
    } else if (text_[at_] == '/' && text_.substr(at_, 2) == "//") {
      skip_past("\n");
    } else if (text_[at_] == '/' && text_.substr(at_, 2) == "/*") {
      skip_past("*/");
    } else {
      return;
    }
  }
}

size_t Lexer::word_end() const {
  const bool decimal = std::isdigit(static_cast<unsigned char>(text_[at_])) != 0;
  bool has_point = false;
  size_t end = at_ + 1;
  for (; end < text_.size(); ++end) {
    const char c = text_[end];
    // ".reg.b32" is two directives.
    if (c == '.' && text_[at_] == '.') break;
    has_point |= c == '.';
    const bool exponent_sign =
        decimal && has_point && (c == '-' || c == '+') && std::tolower(text_[end - 1]) == 'e';
    if (c == ':' && text_.substr(end, 2) == "::") {
      ++end;
    } else if (!in_word(c) && !exponent_sign) {
      break;
    }
  }
  return end;
}

void Lexer::advance() {
  skip_blanks();
  size_t end = at_;
  if (at_ < text_.size() && text_[at_] == '"') {
    for (++end; end < text_.size() && text_[end] != '"';) end += text_[end] == '\\' ? 2 : 1;
    end = std::min(end + 1, text_.size());
  } else if (at_ < text_.size()) {
    end = in_word(text_[at_]) ? word_end() : at_ + 1;
  }
  token_ = text_.substr(at_, end - at_);
  at_ = end;
}

}  // namespace warplab::ptx
