#include "judge/assembly/listing_reader.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <map>
#include <optional>
#include <sstream>
#include <system_error>

#include "model/gpu/kernel_name.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

using UserLine = std::optional<AssemblyByLine::key_type>;

std::string with_single_spaces(std::string_view text) {
  std::istringstream stream{std::string(text)};
  std::vector<std::string> words;
  for (std::string word; stream >> word;) words.push_back(word);
  return join(words, " ");
}

// The text between the first pair of double quotes, as a canonical path.
std::string first_quoted_path(const std::string& line) {
  const size_t start = line.find('"') + 1;
  std::error_code ignored;
  return fs::weakly_canonical(line.substr(start, line.find('"', start) - start), ignored);
}

size_t end_of_symbol(const std::string& text, size_t start) {
  const auto is_in_symbol = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '$';
  };
  while (start < text.size() && is_in_symbol(text[start])) ++start;
  return start;
}

// Mangled names are often longer than a line, so they are given as the source has them.
std::string tidy_instruction(std::string_view instruction) {
  std::string text(trim(with_single_spaces(instruction.substr(0, instruction.find(';')))));
  for (size_t at = text.find("_Z"); at != std::string::npos; at = text.find("_Z", at + 1)) {
    const std::string symbol = text.substr(at, end_of_symbol(text, at) - at);
    const size_t parameter = symbol.rfind("_param_");
    text.replace(
        at, symbol.size(),
        parameter != std::string::npos ? symbol.substr(parameter + 1) : readable_name(symbol));
  }
  return text;
}

// The name in a line such as ".visible .func (.param .b32 result) name(".
std::string name_after(const std::string& line, const std::string& keyword) {
  size_t start = line.find_first_not_of(' ', line.find(keyword) + keyword.size());
  if (start != std::string::npos && line[start] == '(')
    start = line.find_first_not_of(' ', line.find(')', start) + 1);
  return start == std::string::npos ? "" : line.substr(start, end_of_symbol(line, start) - start);
}

class PtxReader {
 public:
  PtxReader(const std::vector<std::string>& lines, const std::set<std::string>& user_files) {
    // The list of files comes after the code that refers to it.
    for (const std::string& line : lines) {
      if (!starts_with(line, ".file ")) continue;
      const std::string path = first_quoted_path(line);
      if (user_files.count(path) > 0) files_[position_at(line, sizeof ".file")[0]] = path;
    }
  }

  void read(const std::string& line) {
    const bool is_kernel = contains(line, ".entry ");
    if (is_kernel || contains(line, ".func ")) {
      functions_.push_back({name_after(line, is_kernel ? ".entry" : ".func"), is_kernel});
      current_.reset();
    } else if (starts_with(line, ".loc ")) {
      read_location(line);
    } else if (current_ && !line.empty() && line[0] != '.') {
      read_code(line);
    }
  }

  const std::vector<ListedFunction>& functions() const { return functions_; }

 private:
  using Position = std::array<int, 3>;  // a file's number, a line and a column

  static Position position_at(const std::string& line, size_t start) {
    Position position{};
    std::istringstream(line.substr(start)) >> position[0] >> position[1] >> position[2];
    return position;
  }

  UserLine own_line(const Position& position) const {
    const auto file = files_.find(position[0]);
    if (file == files_.end() || position[1] == 0) return std::nullopt;
    return std::pair{file->second, position[1]};
  }

  // `inlined_at` names the position of an earlier .loc, which may itself have been inlined.
  void read_location(const std::string& line) {
    const Position here = position_at(line, sizeof ".loc");
    UserLine user_line = own_line(here);
    if (const size_t at = line.find("inlined_at "); !user_line && at != std::string::npos) {
      const Position caller = position_at(line, at + sizeof "inlined_at");
      user_line = seen_.count(caller) > 0 ? seen_[caller] : own_line(caller);
    }
    seen_[here] = user_line;
    if (user_line && !functions_.empty()) current_ = user_line;
  }

  // A call takes several lines, and inline assembly may put several instructions on one.
  void read_code(const std::string& line) {
    if (line.back() == ':' || line == "{" || line == "}") return;
    unfinished_ += " " + line;
    for (size_t end = unfinished_.find(';'); end != std::string::npos;
         end = unfinished_.find(';')) {
      const size_t start = unfinished_.find_first_not_of(" {}");
      const std::string instruction = tidy_instruction(unfinished_.substr(start));
      if (current_ && !instruction.empty() && instruction[0] != '.')
        functions_.back().lines[*current_].ptx.push_back(instruction);
      unfinished_.erase(0, end + 1);
    }
  }

  std::map<int, std::string> files_;
  std::map<Position, UserLine> seen_;
  UserLine current_;
  std::string unfinished_;
  std::vector<ListedFunction> functions_;
};

}  // namespace

std::vector<ListedFunction> read_ptx(std::string_view ptx,
                                     const std::set<std::string>& user_files) {
  std::vector<std::string> lines = split(ptx, '\n');
  for (std::string& line : lines) {
    line = replace_all(trim(line), "\t", " ");
    if (!starts_with(line, ".file ")) line = std::string(trim(line.substr(0, line.find("//"))));
  }
  PtxReader reader(lines, user_files);
  for (const std::string& line : lines) reader.read(line);
  return reader.functions();
}

void add_sass(std::string_view listing, const std::set<std::string>& user_files,
              std::vector<ListedFunction>& functions) {
  constexpr std::string_view kSection = ".text.";
  constexpr std::string_view kLine = "\", line ";
  auto function = functions.end();
  UserLine current;
  bool is_placed = false;  // by one of the comments since the last instruction
  for (const std::string& untrimmed : split(listing, '\n')) {
    const std::string line(trim(untrimmed));
    if (starts_with(line, kSection)) {
      const std::string name = line.substr(kSection.size(), line.size() - kSection.size() - 1);
      // A function that is declared ahead is listed twice, and the later one has the body.
      const auto last = std::find_if(functions.rbegin(), functions.rend(),
                                     [&](const ListedFunction& one) { return one.name == name; });
      function = last == functions.rend() ? functions.end() : std::prev(last.base());
      current.reset();
    } else if (starts_with(line, "//## File ") && contains(line, kLine) && !is_placed) {
      // There is one comment per inlined call, the innermost first.
      const std::string file = first_quoted_path(line);
      const auto number =
          static_cast<int>(std::strtol(&line[line.find(kLine) + kLine.size()], nullptr, 10));
      is_placed = user_files.count(file) > 0 && number > 0;
      if (is_placed) current = {file, number};
    } else if (starts_with(line, "/*") && contains(line, "*/")) {
      is_placed = false;
      const std::string instruction = tidy_instruction(line.substr(line.find("*/") + 2));
      // A kernel is padded with instructions that never run.
      if (function != functions.end() && current && instruction != "NOP")
        function->lines[*current].sass.push_back(instruction);
    }
  }
}

}  // namespace warplab
