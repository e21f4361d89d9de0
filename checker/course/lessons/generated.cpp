#include "course/lessons/generated.hpp"

#include <iomanip>
#include <sstream>

#include "support/error.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

std::vector<fs::path> pages() {
  std::vector<fs::path> found = files_in(course_folder(), ".md");
  for (const char* folder : {"docs", "labs", "solutions", "slides"}) {
    for (const fs::directory_entry& entry :
         fs::recursive_directory_iterator(course_folder() / folder)) {
      if (entry.path().extension() == ".md") found.push_back(entry.path());
    }
  }
  return found;
}

std::vector<std::string> words_in(const std::string& line) {
  if (line.find_first_of("()", kGeneratedOpen.size()) != line.size() - 1)
    throw Error("a parenthesis inside it would make Markdown show it");
  std::istringstream stream(
      line.substr(kGeneratedOpen.size(), line.rfind(')') - kGeneratedOpen.size()));
  std::vector<std::string> words;
  for (std::string word; stream >> std::quoted(word);) words.push_back(word);
  return words;
}

}  // namespace

CheckOptions options_for_text() {
  CheckOptions options;
  options.backend = Backend::Simulator;
  options.seed = 1;
  options.explain_wrong = true;
  return options;
}

std::map<fs::path, std::string> generate_course_text(const Checker& checker) {
  std::map<fs::path, std::string> files;
  for (const fs::path& page : pages()) {
    std::string text;
    bool inside = false;
    for (const std::string& line : split(read_file(page), '\n')) {
      if (inside && starts_with(line, kGeneratedOpen)) break;
      inside &= line != kGeneratedClose;
      if (!inside) text += line + "\n";
      if (!starts_with(line, kGeneratedOpen)) continue;
      inside = true;
      try {
        text += "\n" + expand(words_in(line), page, checker, files) + "\n";
      } catch (const std::exception& error) {
        throw Error("{}: {}: {}", display_path(page), line, error.what());
      }
    }
    if (inside)
      throw Error("{}: a generated part has no \"{}\"", display_path(page), kGeneratedClose);
    files[page] = text;
  }
  return files;
}

}  // namespace warplab
