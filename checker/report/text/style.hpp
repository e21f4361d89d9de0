// Colour and wrapping for the terminal.
#pragma once

#include <cstdio>
#include <optional>
#include <string>
#include <string_view>

#include "report/words/basic_words.hpp"

namespace warplab {

class Style {
 public:
  Style() = default;
  // Coloured if the stream is a terminal and NO_COLOR is not set.
  explicit Style(std::FILE* stream);

  std::string bold(std::string_view text) const { return paint("1", text); }
  std::string faint(std::string_view text) const { return paint("2", text); }
  std::string good(std::string_view text) const { return paint("32", text); }
  std::string bad(std::string_view text) const { return paint("31", text); }
  std::string tick(bool met) const { return met ? good("✓") : bad("✗"); }

 private:
  std::string paint(std::string_view code, std::string_view text) const;

  bool colour_ = false;
};

// Replaces control characters, so that a program's output or a file's name cannot drive the
// terminal.
std::string printable(std::string_view text);

// The columns that the text takes on a terminal. Colour codes take none.
size_t columns_of(std::string_view text);

// The value of COLUMNS, or else the terminal's width. Nothing if the stream is a file or a pipe.
std::optional<size_t> screen_width(std::FILE* stream);

// The width that paragraphs and tables fit into. It is 100 columns until a command's Output sets
// it, so text that is stored does not depend on anyone's terminal.
size_t text_width();
void set_text_width(std::optional<size_t> columns);

// Breaks each line that is wider than text_width() at its spaces, and indents the rest of the line.
// A word such as a path is never broken, so that it can still be copied.
std::string wrap_long_lines(std::string_view text);

// Cuts text that has no colour codes to that many columns, and marks the cut with "…".
std::string shortened(std::string_view text, size_t columns);

// Fills lines of at most 100 columns, each indented, and ends with a newline.
std::string paragraph(std::string_view text, int indent);

// The first `limit` lines as they are, each indented, and a count of the rest.
std::string quoted_lines(std::string_view text, int indent, size_t limit);

// A line on the terminal that says what is being worked on, and vanishes. Silent in a pipe.
class StatusLine {
 public:
  StatusLine() = default;
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine() { show(""); }

  void show(const std::string& text) const;
  static bool is_terminal(std::FILE* stream);

 private:
  bool visible_ = is_terminal(stderr);
};

}  // namespace warplab
