#include "course/student/edition.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <system_error>

#include "course/student/course_files.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr const char* kEditionList = "edition.txt";
constexpr const char* kEditionListStart = "warplab edition, format ";
constexpr const char* kEditionListFormat = "1";

// Hashes of contents, by path within the course.
using FileHashes = std::map<fs::path, std::string>;

std::string hash_of_file(const fs::path& file) {
  return fs::is_regular_file(file) ? content_hash(read_file(file)) : "";
}

FileHashes hashes_of_edition(const fs::path& edition) {
  std::vector<std::string> parts = program_parts();
  parts.insert(parts.end(), {"README.md", "common", "docs", "labs", "slides", "solutions"});
  FileHashes hashes;
  for (const fs::path& file : course_files(edition, parts))
    hashes[file] = hash_of_file(edition / file);
  return hashes;
}

void save_edition_list(const fs::path& course, const FileHashes& hashes) {
  std::string text = fmt::format("{}{}\n", kEditionListStart, kEditionListFormat);
  for (const auto& [file, hash] : hashes) text += fmt::format("{} {}\n", hash, file.string());
  write_file(course / kEditionList, text);
}

FileHashes load_edition_list(const fs::path& course) {
  if (!has_edition_list(course)) return {};
  const std::string name = display_path(course / kEditionList);
  const std::vector<std::string> lines = split(decode_text(read_file(course / kEditionList)), '\n');
  if (lines[0] != std::string(kEditionListStart) + kEditionListFormat) {
    throw Error(
        "{} is from a later release of warplab. To update, run that edition's own `lab update` "
        "from inside your folder",
        name);
  }
  FileHashes hashes;
  for (size_t i = 1; i < lines.size(); ++i) {
    if (trim(lines[i]).empty()) continue;
    const size_t space = lines[i].find(' ');
    const fs::path file = fs::path(lines[i].substr(space + 1)).lexically_normal();
    if (space == std::string::npos || file.empty() || file.is_absolute() || *file.begin() == "..")
      throw Error("{}:{}: this line is damaged. Get the file again from your instructor", name,
                  i + 1);
    hashes[file] = lines[i].substr(0, space);
  }
  return hashes;
}

std::set<std::string> labs_in(const fs::path& course) {
  std::set<std::string> labs;
  std::error_code no_folder;
  for (const fs::directory_entry& entry : fs::directory_iterator(course / "labs", no_folder)) {
    if (fs::exists(entry.path() / "starter.cu")) labs.insert(entry.path().filename());
  }
  return labs;
}

void require_whole_edition(const fs::path& edition) {
  const std::string name = display_path(edition);
  if (!fs::exists(edition)) throw Error("there is no folder {}", name);
  if (!fs::is_directory(edition))
    throw Error("{} is a file. If it is an archive, unpack it and give its folder", name);
  if (!has_edition_list(edition)) {
    throw Error(
        "{} is not a later edition of the course, because it has no {}. Run this command in the "
        "folder that has your work, and give it the new edition's folder",
        name, kEditionList);
  }
  for (const auto& [file, hash] : load_edition_list(edition)) {
    // Hidden files often get lost when a folder is passed on, and none of them is needed.
    if (!fs::exists(edition / file) && !starts_with(file.string(), "."))
      throw Error("{} is incomplete: it lacks {}. Download it again", name, file.string());
  }
}

void require_earlier_edition(const fs::path& course, const FileHashes& had,
                             const FileHashes& next) {
  for (const std::string& lab : labs_in(course)) {
    const fs::path starter = fs::path("labs") / lab / "starter.cu";
    if (had.count(starter) > 0 && next.count(starter) == 0) {
      throw Error("{} already has {}, and the other edition does not, so that edition is older",
                  display_path(course), lab);
    }
    // A lab made with `lab new` has its reference in an edition too.
    if (next.count(starter) > 0 && fs::exists(course / "solutions" / lab / "reference.cu") &&
        !has_edition_list(course)) {
      throw Error("{} is the whole course with its solutions, and not a student edition",
                  display_path(course));
    }
  }
}

fs::path new_backup_folder(const fs::path& course) {
  for (int n = 1;; ++n) {
    fs::path folder = course / ".warplab/replaced" / std::to_string(n);
    if (!fs::exists(folder)) return folder;
  }
}

bool is_part_of_program(const fs::path& file) {
  const std::vector<std::string> parts = program_parts();
  return std::count(parts.begin(), parts.end(), file.begin()->string()) > 0;
}

// Some archives do not record that a script may be run, so the old file's permission is kept.
void replace_course_file(const fs::path& from, const fs::path& to) {
  const fs::perms before = fs::exists(to) ? fs::status(to).permissions() : fs::perms::none;
  if (fs::is_symlink(to)) fs::remove(to);
  copy_course_file(from, to);
  fs::permissions(to, before, fs::perm_options::add);
}

}  // namespace

std::vector<std::string> program_parts() {
  return {"lab", "CMakeLists.txt", "checker", ".gitignore", ".clang-format", ".devcontainer"};
}

bool has_edition_list(const fs::path& course) {
  return fs::is_regular_file(course / kEditionList) &&
         starts_with(decode_text(read_file(course / kEditionList)), kEditionListStart);
}

void write_edition_list(const fs::path& edition) {
  save_edition_list(edition, hashes_of_edition(edition));
}

fs::path course_to_update(const fs::path& edition) {
  std::error_code absent;
  if (!fs::equivalent(edition, course_folder(), absent)) return course_folder();
  for (fs::path folder = fs::current_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    if (!labs_in(folder).empty() && !fs::equivalent(folder, edition)) return folder;
  }
  throw Error(
      "{} is the edition that this command belongs to. Go to the folder that has your work, and "
      "run the command from there",
      edition.string());
}

EditionUpdate update_edition(const fs::path& course, const fs::path& edition) {
  require_whole_edition(edition);
  FileHashes had = load_edition_list(course);
  FileHashes next = hashes_of_edition(edition);
  require_earlier_edition(course, had, next);
  if (fs::exists(course / kWorkspaceMark)) {  // it uses the installed program
    for (auto entry = next.begin(); entry != next.end();)
      entry = is_part_of_program(entry->first) ? next.erase(entry) : std::next(entry);
  }
  const std::set<std::string> labs_before = labs_in(course);

  EditionUpdate update;
  update.knows_edits = !had.empty();
  update.backup_folder = new_backup_folder(course);
  const auto count_change = [&](const fs::path& file) {
    ++update.changed_files;
    update.changed_program |= *file.begin() == "checker";
  };
  for (const auto& [file, hash] : next) {
    const std::string present = hash_of_file(course / file);
    const bool is_same_in_both_editions = !present.empty() && had[file] == hash;
    if (present == hash || is_same_in_both_editions) continue;
    if (!present.empty() && present != had[file]) {
      copy_course_file(course / file, update.backup_folder / file);
      update.backed_up.push_back(file);
    }
    replace_course_file(edition / file, course / file);
    count_change(file);
  }
  for (const auto& [file, hash] : had) {
    if (next.count(file) > 0 || starts_with(file.string(), ".") ||
        hash_of_file(course / file) != hash)
      continue;
    fs::remove(course / file);
    count_change(file);
  }
  save_edition_list(course, next);
  for (const std::string& lab : labs_in(course)) {
    if (labs_before.count(lab) == 0) update.new_labs.push_back(lab);
  }
  return update;
}

}  // namespace warplab
