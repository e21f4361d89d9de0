#include "model/lab/catalog.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "support/error.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

std::map<std::string, Lab (*)()>& registry() {
  static std::map<std::string, Lab (*)()> describers;
  return describers;
}

std::string without_zeros(const std::string& text) {
  return text.substr(std::min(text.find_first_not_of('0'), text.size() - 1));
}

// An instructor's lab may have had the number or the name of one of these before it existed.
bool gives_way(const std::string& name) {
  static const std::set<std::string> kNames{
      "00-first-kernel",   "07-reduction",    "08-histogram", "09-scan",
      "10-matrix-product", "11-tensor-cores", "12-streams",   "13-sparse"};
  return kNames.count(name) > 0;
}

}  // namespace

bool register_lab(const char* name, Lab (*describe)()) noexcept {
  registry()[name] = describe;
  return true;
}

Lab registered_lab(const std::string& lab_name) {
  const auto found = registry().find(lab_name);
  if (found == registry().end()) {
    throw Error("{} must end with WARPLAB_LAB(describe);",
                display_path(definition_folder(lab_name) / "checker.cpp"));
  }
  Lab lab = found->second();
  lab.name = lab_name;
  return lab;
}

std::vector<std::string> lab_names() {
  std::set<std::string> names;
  for (const fs::path& course : {course_folder(), original_course_folder()}) {
    std::error_code no_folder;
    for (const fs::directory_entry& entry : fs::directory_iterator(course / "labs", no_folder)) {
      const std::string name = entry.path().filename();
      // An older workspace, or an edition with only the first labs, has no files for the others.
      if (!fs::exists(lab_folder(name))) continue;
      if (fs::exists(entry.path() / "checker.cpp")) names.insert(name);
    }
  }
  return {names.begin(), names.end()};
}

std::string lab_number(const std::string& lab_name) {
  return without_zeros(lab_name.substr(0, lab_name.find('-')));
}

std::string short_name(const std::string& lab_name) {
  const std::string number = lab_number(lab_name);
  return gives_way(lab_name) && find_lab_name(number) != lab_name ? lab_name : number;
}

std::string find_lab_name(const std::string& word) {
  std::error_code ignored;
  const std::vector<std::string> path =
      split(fs::weakly_canonical(fs::absolute(word + "/."), ignored).string(), '/');
  const std::vector<std::string> names = lab_names();
  std::vector<std::string> in_order = names;
  std::stable_partition(in_order.begin(), in_order.end(), std::not_fn(gives_way));
  for (const std::string& name : in_order) {
    if (!word.empty() &&
        (without_zeros(word) == lab_number(name) || word == name.substr(name.find('-') + 1) ||
         (!path.empty() && path.back() == name))) {
      return name;
    }
  }
  throw Error("there is no lab \"{}\". Give a number, a name or a folder. The labs are:\n  {}",
              word, join(names, "\n  "));
}

std::vector<std::string> find_lab_names(const std::string& word) {
  return word == "all" ? lab_names() : std::vector{find_lab_name(word)};
}

fs::path definition_folder(const LabName& lab) {
  return fs::exists(lab_folder(lab) / "checker.cpp") ? lab_folder(lab)
                                                     : original_course_folder() / "labs" / lab.name;
}

fs::path lab_folder(const LabName& lab) { return course_folder() / "labs" / lab.name; }
fs::path solution_folder(const LabName& lab) { return course_folder() / "solutions" / lab.name; }
fs::path starter_file(const LabName& lab) { return lab_folder(lab) / "starter.cu"; }
fs::path student_file(const LabName& lab) { return lab_folder(lab) / "kernel.cu"; }
fs::path reference_file(const LabName& lab) { return solution_folder(lab) / "reference.cu"; }

std::vector<fs::path> step_files(const LabName& lab) {
  return files_in(solution_folder(lab) / "steps", ".cu");
}

std::vector<fs::path> other_solutions(const LabName& lab) {
  return files_in(solution_folder(lab) / "others", ".cu");
}

std::vector<fs::path> lab_headers(const LabName& lab) {
  std::vector<fs::path> headers{lab_folder(lab) / "problem.hpp"};
  // Any other header there may be someone's own work, which a submission must not see.
  for (const fs::path& file : files_in(lab_folder(lab), ".cuh")) {
    if (contains(read_file(starter_file(lab)), "#include \"" + file.filename().string() + '"'))
      headers.push_back(file);
  }
  for (const char* extension : {".hpp", ".cuh"}) {
    for (const fs::path& file : files_in(course_folder() / "common", extension))
      headers.push_back(file);
  }
  return headers;
}

fs::path current_file(const LabName& lab, const fs::path& named) {
  if (!named.empty()) return named;
  return fs::exists(student_file(lab)) ? student_file(lab) : starter_file(lab);
}

}  // namespace warplab
