#include "report/text/style.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "support/text.hpp"

namespace warplab {
namespace {

constexpr size_t kColumns = 100;

}  // namespace

size_t columns_of(std::string_view text) {
  return std::count_if(text.begin(), text.end(),
                       [](unsigned char byte) { return (byte & 0xC0U) != 0x80; });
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
  std::string result;
  std::string line;
  for (const std::string& word : split(printable(text), ' ')) {
    if (!line.empty() && indent + columns_of(line) + 1 + columns_of(word) > kColumns) {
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
  std::fputs(("\r\x1b[K" + printable(text) + (text.empty() ? "" : " …")).c_str(), stderr);
}

}  // namespace warplab
