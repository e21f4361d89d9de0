#include "course/student/workspace.hpp"

#include <fmt/format.h>

#include "course/student/course_files.hpp"
#include "course/student/editor.hpp"
#include "model/lab/catalog.hpp"
#include "support/error.hpp"
#include "support/paths.hpp"

namespace warplab {

void make_workspace(const fs::path& folder) {
  require_empty(folder);
  const fs::path course = original_course_folder();
  for (const fs::path& file : course_files(
           course, {"README.md", ".gitignore", "common", "docs", "labs", "slides", "solutions"})) {
    if (file.extension() != ".cpp") copy_course_file(course / file, folder / file);
  }
  write_compile_commands(fs::canonical(folder));
  write_file(folder / kWorkspaceMark, "{\"format\": 1}\n");
}

void require_own_course() {
  if (is_installed() && course_folder() == original_course_folder())
    throw Error(
        "this is not a workspace (a folder with your own copy of the labs). Create one with "
        "`warplab init DIR`, and run this command inside it");
}

bool start_lab(const LabName& lab) {
  require_own_course();
  if (fs::exists(fs::symlink_status(student_file(lab)))) return false;
  write_file(student_file(lab), read_file(starter_file(lab)));
  write_compile_commands(course_folder());
  return true;
}

std::optional<fs::path> reset_lab(const LabName& lab) {
  if (start_lab(lab)) return std::nullopt;
  const std::string starter = read_file(starter_file(lab));
  if (read_file(student_file(lab)) == starter) return std::nullopt;
  fs::path backup;
  for (int n = 1; backup.empty() || fs::exists(fs::symlink_status(backup)); ++n) {
    backup = lab_folder(lab) / fmt::format("kernel.backup-{}.cu", n);
  }
  fs::rename(student_file(lab), backup);
  write_file(student_file(lab), starter);
  return backup;
}

}  // namespace warplab
