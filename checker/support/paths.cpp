#include "support/paths.hpp"

#include "build_config.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

fs::path overridden(const char* variable, const fs::path& usual) {
  const std::string value = environment(variable);
  return fs::weakly_canonical(fs::absolute(value.empty() ? usual : fs::path(value)));
}

}  // namespace

fs::path course_folder() { return overridden("WARPLAB_COURSE", config::kSourceFolder); }

fs::path tools_folder() { return fs::read_symlink("/proc/self/exe").parent_path(); }

fs::path cache_folder() { return overridden("WARPLAB_CACHE", tools_folder() / "cache"); }

bool belongs_to_toolchain(const fs::path& header) {
  static const std::string kToolkit =
      fs::weakly_canonical(config::kNvcc).parent_path().parent_path().string();
  const std::string path = header.string();
  return starts_with(path, "/usr/include/") || starts_with(path, "/usr/lib/") ||
         (starts_with(path, kToolkit + "/") && contains(path, "/include/"));
}

fs::path state_folder() { return course_folder() / ".warplab"; }

}  // namespace warplab
