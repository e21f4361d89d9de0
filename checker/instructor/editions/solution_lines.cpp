#include "instructor/editions/solution_lines.hpp"

#include <algorithm>

#include "model/lab/catalog.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

std::string without_spaces(std::string text) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\r'; };
  text.erase(std::remove_if(text.begin(), text.end(), is_space), text.end());
  return text;
}

// The starter, and the headers that come with it.
std::string given_code(const std::string& lab) {
  std::string code = read_file(starter_file(lab));
  for (const fs::path& header : files_in(lab_folder(lab), ".cuh")) {
    if (contains(code, header.filename().string())) code += read_file(header);
  }
  for (const fs::path& header : lab_headers(lab)) code += read_file(header);
  return code;
}

}  // namespace

SolutionLines::SolutionLines(const std::vector<std::string>& labs) {
  constexpr size_t kShortestLine = 16;
  std::string given;
  for (const std::string& lab : labs) given += without_spaces(given_code(lab));
  for (const std::string& lab : labs) {
    std::vector<fs::path> solutions = step_files(lab);
    if (fs::exists(reference_file(lab))) solutions.push_back(reference_file(lab));
    for (const fs::path& file : solutions) {
      for (const std::string& line : split(read_file(file), '\n')) {
        const std::string code = without_spaces(line.substr(0, line.find("//")));
        if (code.size() >= kShortestLine && code[0] != '#' && !contains(given, code))
          lines_.insert(code);
      }
    }
  }
}

std::string SolutionLines::quoted_in(const std::string& text) const {
  const std::string code = without_spaces(text);
  const auto found = std::find_if(lines_.begin(), lines_.end(),
                                  [&](const std::string& line) { return contains(code, line); });
  return found == lines_.end() ? "" : *found;
}

}  // namespace warplab
