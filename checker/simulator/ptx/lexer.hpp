// Splits PTX text into tokens.
#pragma once

#include <string>
#include <string_view>

namespace warplab::ptx {

// A token is a word (dots included, so "ld.global.f32" and "%tid.x" are one each), a number, a
// quoted string or one punctuation mark. At the end of the text it is empty.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) { advance(); }

  std::string_view peek() const { return token_; }
  // Fails at the end of the text, so that no loop over tokens can run for ever.
  std::string_view take();
  bool accept(std::string_view token);
  void expect(std::string_view token);

  // A string token with its quotes and escapes removed.
  std::string take_string();

  [[noreturn]] void fail(const std::string& problem) const;

 private:
  void advance();
  void skip_blanks();
  size_t word_end() const;

  std::string_view text_;
  size_t at_ = 0;
  std::string_view token_;
};

}  // namespace warplab::ptx
