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

fs::path state_folder() { return course_folder() / ".warplab"; }

}  // namespace warplab
