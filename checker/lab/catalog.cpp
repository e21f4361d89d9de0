#include "lab/catalog.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

std::vector<Lab>& registry() {
  static std::vector<Lab> labs;
  return labs;
}

std::string without_zeros(const std::string& text) {
  return text.substr(std::min(text.find_first_not_of('0'), text.size() - 1));
}

}  // namespace

bool register_lab(const char* name, Lab (*describe)()) noexcept {
  Lab lab = describe();
  lab.name = name;
  std::vector<Lab>& labs = registry();
  const auto later = [&](const Lab& other) { return other.name > lab.name; };
  const auto place = std::find_if(labs.begin(), labs.end(), later);
  labs.insert(place, std::move(lab));
  return true;
}

const std::vector<Lab>& all_labs() { return registry(); }

std::string short_name(const std::string& lab_name) {
  return without_zeros(lab_name.substr(0, lab_name.find('-')));
}

const Lab& find_lab(const std::string& word) {
  std::error_code ignored;
  const std::string folder = fs::weakly_canonical(fs::absolute(word + "/."), ignored).string();
  std::vector<std::string> names;
  for (const Lab& lab : all_labs()) {
    const std::vector<std::string> parts = split(folder, '/');
    if (!word.empty() && (without_zeros(word) == short_name(lab.name) ||
                          word == lab.name.substr(lab.name.find('-') + 1) ||
                          (!parts.empty() && parts.back() == lab.name))) {
      return lab;
    }
    names.push_back(lab.name);
  }
  throw Error("there is no lab \"{}\". Give a number, a name or a folder. The labs are:\n  {}",
              word, join(names, "\n  "));
}

std::vector<const Lab*> find_labs(const std::string& word) {
  if (word != "all") return {&find_lab(word)};
  std::vector<const Lab*> labs;
  for (const Lab& lab : all_labs()) labs.push_back(&lab);
  return labs;
}

fs::path lab_folder(const Lab& lab) { return course_folder() / "labs" / lab.name; }
fs::path solution_folder(const Lab& lab) { return course_folder() / "solutions" / lab.name; }
fs::path starter_file(const Lab& lab) { return lab_folder(lab) / "starter.cu"; }
fs::path student_file(const Lab& lab) { return lab_folder(lab) / "kernel.cu"; }
fs::path reference_file(const Lab& lab) { return solution_folder(lab) / "reference.cu"; }

std::vector<fs::path> step_files(const Lab& lab) {
  return files_in(solution_folder(lab) / "steps", ".cu");
}

std::vector<fs::path> other_solutions(const Lab& lab) {
  return files_in(solution_folder(lab) / "others", ".cu");
}

std::vector<fs::path> lab_headers(const Lab& lab) {
  std::vector<fs::path> headers{lab_folder(lab) / "problem.hpp"};
  for (const char* extension : {".hpp", ".cuh"}) {
    for (const fs::path& file : files_in(course_folder() / "common", extension))
      headers.push_back(file);
  }
  return headers;
}

fs::path current_file(const Lab& lab, const fs::path& named) {
  if (!named.empty()) return named;
  return fs::exists(student_file(lab)) ? student_file(lab) : starter_file(lab);
}

}  // namespace warplab
