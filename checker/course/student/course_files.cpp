#include "course/student/course_files.hpp"

#include <set>

#include "support/error.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

bool is_left_out(const fs::path& relative) {
  const std::string name = relative.filename();
  return starts_with(name, "kernel.") || starts_with(name, ".") || ends_with(name, "~") ||
         name == "__pycache__" || name == "compile_commands.json" || relative == "slides/built";
}

void add_below(const fs::path& course, const fs::path& relative, std::set<fs::path>& files) {
  if (fs::is_regular_file(course / relative)) files.insert(relative);
  if (!fs::is_directory(course / relative)) return;
  for (const fs::directory_entry& entry : fs::directory_iterator(course / relative)) {
    const fs::path child = relative / entry.path().filename();
    if (!is_left_out(child)) add_below(course, child, files);
  }
}

}  // namespace

std::vector<fs::path> course_files(const fs::path& course, const std::vector<std::string>& parts) {
  std::set<fs::path> files;
  for (const std::string& part : parts) add_below(course, part, files);
  return {files.begin(), files.end()};
}

void copy_course_file(const fs::path& from, const fs::path& to) {
  write_file(to, read_file(from));
  const fs::perms run = fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec;
  fs::permissions(to, fs::status(from).permissions() & run, fs::perm_options::add);
}

void require_empty(const fs::path& folder) {
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder)))
    throw Error(
        "{} is there already and is not an empty folder, so nothing was changed. Name a new or "
        "empty folder",
        folder.string());
}

}  // namespace warplab
