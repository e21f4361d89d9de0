#include "support/paths.hpp"

#include <unistd.h>
#include <optional>
#include "build_config.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

fs::path overridden(const char* variable, const fs::path& usual) {
  const std::string value = environment(variable);
  return fs::weakly_canonical(fs::absolute(value.empty() ? usual : fs::path(value)));
}

// From PREFIX/lib/warplab, so that an installed copy can be moved.
fs::path installed_course() { return tools_folder().parent_path().parent_path() / "share/warplab"; }

std::optional<fs::path> enclosing_workspace() {
  std::error_code error;
  for (fs::path folder = fs::current_path(error); folder.has_relative_path();
       folder = folder.parent_path()) {
    if (fs::exists(folder / kWorkspaceMark, error)) return folder;
  }
  return std::nullopt;
}

fs::path user_cache() {
  const fs::path chosen = environment("XDG_CACHE_HOME");
  const fs::path home = environment("HOME");
  if (chosen.is_absolute()) return chosen / "warplab/cache";
  return access(home.c_str(), W_OK) == 0 ? home / ".cache/warplab/cache" : state_folder() / "cache";
}

}  // namespace

fs::path course_folder() {
  static const fs::path kUsual = enclosing_workspace().value_or(original_course_folder());
  return overridden("WARPLAB_COURSE", kUsual);
}

fs::path original_course_folder() {
  return is_installed() ? installed_course() : fs::path(config::kSourceFolder);
}

bool is_installed() {
  return tools_folder().filename() == "warplab" && fs::is_directory(installed_course() / "labs");
}

fs::path checker_folder() { return original_course_folder() / "checker"; }

fs::path tools_folder() { return fs::read_symlink("/proc/self/exe").parent_path(); }

fs::path cache_folder() {
  return overridden("WARPLAB_CACHE", is_installed() ? user_cache() : tools_folder() / "cache");
}

fs::path state_folder() { return course_folder() / ".warplab"; }

}  // namespace warplab
