#include "course/student/new_lab.hpp"

#include <algorithm>

#include "course/student/course_files.hpp"
#include "course/student/editor.hpp"
#include "course/student/workspace.hpp"
#include "model/lab/catalog.hpp"
#include "support/error.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr const char* kDigits = "0123456789";

// The lower numbers are kept for the course's own labs.
std::string first_free_number() {
  int number = 20;
  for (const std::string& name : lab_names())
    number =
        std::max(number, static_cast<int>(std::strtol(name.substr(0, 6).c_str(), nullptr, 10)) + 1);
  return std::to_string(number);
}

std::string full_name(const std::string& wanted) {
  constexpr size_t kLongestName = 60;
  const size_t digits = wanted.find_first_not_of(kDigits);  // npos if there is nothing else
  const bool numbered = digits > 0 && digits <= 4 && wanted[digits] == '-';
  const std::string words = numbered ? wanted.substr(digits + 1) : wanted;
  if (words.size() > kLongestName || words == "all" ||
      words.find_first_not_of(std::string(kDigits) + "-") == std::string::npos ||
      starts_with(words, "-") ||
      words.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos)
    throw Error(
        "\"{}\" cannot be a lab's name. Use up to {} lower-case letters, digits and hyphens, as in "
        "\"matrix-transpose\"",
        wanted, kLongestName);
  std::string name = numbered ? wanted : first_free_number() + "-" + words;
  for (const std::string& other : lab_names()) {
    if (lab_number(other) == lab_number(name) || other.substr(other.find('-') + 1) == words)
      throw Error("the lab {} already has that number or name. Choose another one", other);
  }
  return name;
}

}  // namespace

std::string make_lab(const std::string& wanted) {
  require_own_course();
  std::string name = full_name(wanted);
  require_empty(lab_folder(name));
  require_empty(solution_folder(name));
  const fs::path templates = checker_folder() / "course/lab_template";
  for (const auto& [part, folder] :
       {std::pair{"labs", lab_folder(name)}, {"solutions", solution_folder(name)}}) {
    for (const fs::path& file : course_files(templates / part, {"."}))
      write_file((folder / file).lexically_normal(),
                 replace_all(read_file(templates / part / file), "LAB_NAME", name));
  }
  write_compile_commands(course_folder());
  return name;
}

}  // namespace warplab
