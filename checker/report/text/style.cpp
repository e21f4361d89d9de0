#include "report/text/style.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <sys/ioctl.h>
#include <algorithm>
#include <atomic>
#include <charconv>

#include "support/text.hpp"

namespace warplab {
namespace {

constexpr size_t kUsualWidth = 100;
constexpr size_t kLeastWidth = 40;
constexpr size_t kGreatestWidth = 1000;

std::atomic<size_t> chosen_width{kUsualWidth};

bool starts_character(unsigned char byte) { return (byte & 0xC0U) != 0x80; }

std::string wrap_line(std::string_view line, size_t width) {
  const size_t indent = std::min(line.find_first_not_of(' '), width / 3);
  std::string wrapped;
  size_t column = 0;
  while (!line.empty()) {
    const size_t word = line.find_first_not_of(' ');
    if (word == std::string_view::npos) break;
    std::string_view piece = line.substr(0, line.find(' ', word));
    line.remove_prefix(piece.size());
    if (column > 0 && column + columns_of(piece) > width) {
      piece.remove_prefix(word);
      column = std::min(indent + 2, width - std::min(width, columns_of(piece)));
      wrapped += "\n" + std::string(column, ' ');
    }
    wrapped += piece;
    column += columns_of(piece);
  }
  return wrapped;
}

}  // namespace

size_t columns_of(std::string_view text) {
  size_t columns = 0;
  bool in_colour_code = false;
  for (const char byte : text) {
    in_colour_code |= byte == '\x1b';
    if (!in_colour_code && starts_character(byte)) ++columns;
    in_colour_code &= byte != 'm';
  }
  return columns;
}

std::optional<size_t> screen_width(std::FILE* stream) {
  const std::string columns = environment("COLUMNS");
  size_t width = 0;
  std::from_chars(columns.data(), columns.data() + columns.size(), width);
  winsize window{};
  if (width == 0 && ioctl(fileno(stream), TIOCGWINSZ, &window) == 0) width = window.ws_col;
  return width > 0 ? std::optional(width) : std::nullopt;
}

size_t text_width() { return chosen_width; }

void set_text_width(std::optional<size_t> columns) {
  chosen_width = std::clamp(columns.value_or(kUsualWidth), kLeastWidth, kGreatestWidth);
}

std::string wrap_long_lines(std::string_view text) {
  std::string wrapped;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    wrapped += columns_of(line) > text_width() ? wrap_line(line, text_width()) : std::string(line);
    wrapped += text.substr(line.size(), 1);
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return wrapped;
}

std::string shortened(std::string_view text, size_t columns) {
  if (columns_of(text) <= columns) return std::string(text);
  size_t end = 0;
  for (size_t taken = 0; end < text.size(); ++end) {
    if (starts_character(text[end]) && ++taken >= columns) break;
  }
  return std::string(text.substr(0, end)) + "…";
}

Style::Style(std::FILE* stream)
    : colour_(StatusLine::is_terminal(stream) && environment("NO_COLOR").empty()) {}

std::string Style::paint(std::string_view code, std::string_view text) const {
  return colour_ ? fmt::format("\x1b[{}m{}\x1b[0m", code, text) : std::string(text);
}

std::string printable(std::string_view text) {
  std::string result(text);
  const auto control = [](unsigned char c) {
    return (c < ' ' && c != '\n' && c != '\t') || c == 127;
  };
  std::replace_if(result.begin(), result.end(), control, '?');
  return result;
}

std::string paragraph(std::string_view text, int indent) {
  const std::string margin(indent, ' ');
  const size_t width = std::min(text_width(), kUsualWidth);  // longer lines are hard to read
  std::string result;
  std::string line;
  for (const std::string& word : split(printable(text), ' ')) {
    if (!line.empty() && indent + columns_of(line) + 1 + columns_of(word) > width) {
      result += margin + line + "\n";
      line.clear();
    }
    line += (line.empty() ? "" : " ") + word;
  }
  return result + margin + line + "\n";
}

std::string quoted_lines(std::string_view text, int indent, size_t limit) {
  constexpr size_t kLongestLine = 400;
  const std::string margin(indent, ' ');
  const std::vector<std::string> lines = split(printable(text), '\n');
  std::string result;
  for (size_t i = 0; i < std::min(lines.size(), limit); ++i) {
    result += margin + lines[i].substr(0, kLongestLine) + "\n";
  }
  if (lines.size() > limit) {
    result += fmt::format("{}… and {}\n", margin, counted(lines.size() - limit, "more line"));
  }
  return result;
}

bool StatusLine::is_terminal(std::FILE* stream) {
  return isatty(fileno(stream)) != 0 && environment("TERM") != "dumb";
}

void StatusLine::show(const std::string& text) const {
  if (!visible_) return;
  // A line that wrapped could not be erased again.
  const size_t room = std::max<size_t>(screen_width(stderr).value_or(kUsualWidth), 2) - 1;
  const std::string line = text.empty() ? "" : shortened(printable(text) + " …", room);
  std::fputs(("\r\x1b[K" + line).c_str(), stderr);
}

}  // namespace warplab
