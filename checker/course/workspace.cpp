#include "course/workspace.hpp"

#include <fmt/format.h>

#include "lab/catalog.hpp"

namespace warplab {

bool start_lab(const Lab& lab) {
  if (fs::exists(fs::symlink_status(student_file(lab)))) return false;
  write_file(student_file(lab), read_file(starter_file(lab)));
  return true;
}

std::optional<fs::path> reset_lab(const Lab& lab) {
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
